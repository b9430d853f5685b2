set(out ${CMAKE_CURRENT_BINARY_DIR})
set(header ${PROJECT_BINARY_DIR}/include/plait/blas.h)
add_custom_command(
    OUTPUT ${out}/entries.inc ${out}/exports.map ${header}
    COMMAND ${plait_dropins} blas ${PROJECT_SOURCE_DIR}/compat
    COMMAND ${CMAKE_COMMAND} -E copy ${out}/blas.h ${header}
    DEPENDS ${plait_dropins} blas.h.in
    COMMENT "Generating the BLAS symbols"
    VERBATIM)

# The version script makes Plait's own symbols local, so calls to the flat entries are direct and
# libplait.so can live in the same process. OpenMP's workers outlive dlclose, hence nodelete.
add_library(plait_blas SHARED blas.c ${out}/entries.inc)
target_include_directories(plait_blas PRIVATE ${out} PUBLIC ${PROJECT_BINARY_DIR}/include)
target_link_libraries(plait_blas PRIVATE plait_static)
target_link_options(plait_blas PRIVATE
    LINKER:--version-script=${out}/exports.map LINKER:-z,nodelete LINKER:--gc-sections)
set_target_properties(plait_blas PROPERTIES LINK_DEPENDS ${out}/exports.map)
