# The headers have folders of their own, so that they never hide a real ROCm from a native program.
# The stand-in's HIP headers join them in rocm/. A program with ROCm's own runtime takes amd/.
set(headers ${PROJECT_BINARY_DIR}/include/rocm)
set(amd_headers ${PROJECT_BINARY_DIR}/include/amd)
set(entries ${CMAKE_CURRENT_BINARY_DIR}/entries.c)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_custom_command(
    OUTPUT ${entries} ${headers}/rocblas/rocblas.h ${amd_headers}/rocblas/rocblas.h
    COMMAND ${plait_dropins} rocblas ${PROJECT_SOURCE_DIR}/compat
    COMMAND ${CMAKE_COMMAND} -E copy rocblas.h ${headers}/rocblas/rocblas.h
    COMMAND ${CMAKE_COMMAND} -E copy rocblas.h ${amd_headers}/rocblas/rocblas.h
    DEPENDS ${plait_dropins} rocblas.h.in
    COMMENT "Generating the rocBLAS symbols"
    VERBATIM)
configure_file(include/rocblas.h ${headers}/rocblas.h COPYONLY)
configure_file(include/rocblas.h ${amd_headers}/rocblas.h COPYONLY)

add_library(plait_rocblas SHARED allocations.c device.c handle.c operands.c routines.c vectors.c
            ${entries})
target_include_directories(plait_rocblas PRIVATE . PUBLIC ${headers})
target_link_libraries(plait_rocblas PRIVATE plait Threads::Threads)
target_link_options(plait_rocblas PRIVATE LINKER:--version-script=${exports})
set_target_properties(plait_rocblas PROPERTIES LINK_DEPENDS ${exports})

add_library(plait_rocblas_amd INTERFACE)
target_include_directories(plait_rocblas_amd INTERFACE ${amd_headers})
target_link_libraries(plait_rocblas_amd INTERFACE $<LINK_ONLY:plait_rocblas>)
