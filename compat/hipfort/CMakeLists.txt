# fortran/CMakeLists.txt has looked for the compiler.
if(NOT CMAKE_Fortran_COMPILER)
    message(STATUS "No Fortran compiler was found, so the hipfort modules are not built.")
    return()
endif()
enable_language(Fortran)

set(out ${CMAKE_CURRENT_BINARY_DIR})
set(parts hip_enumerators rocblas_enumerators rocblas_interfaces routines_uses)
foreach(module memory sections vectors routines)
    list(APPEND parts ${module}_generics ${module}_specifics)
endforeach()
list(TRANSFORM parts REPLACE ".+" "${out}/\\0.inc")
add_custom_command(
    OUTPUT ${parts}
    COMMAND ${plait_dropins} hipfort ${PROJECT_SOURCE_DIR}/compat
    DEPENDS ${plait_dropins} memory_any_rank.f90.in memory_array.f90.in memory_free.f90.in
            sections.f90.in vectors.f90.in ../rocblas/rocblas.h.in
            ../hip/include/hip/hip_runtime_api.h
    COMMENT "Generating hipfort's generics"
    VERBATIM)

# Static, as hipfort is. The specifics only pass addresses on, so optimising them buys nothing.
set(sources hipfort.f90 hipfort_rocblas.f90 rocblas.f90 sections.f90)
add_library(plait_hipfort STATIC ${sources} ${parts})
set_source_files_properties(${sources} PROPERTIES OBJECT_DEPENDS "${parts}")
target_include_directories(plait_hipfort PRIVATE ${out} PUBLIC ${PROJECT_BINARY_DIR}/include/rocm)
target_compile_options(plait_hipfort PRIVATE
                       "$<$<Fortran_COMPILER_ID:GNU>:-O0;-ffree-line-length-none>")
target_link_libraries(plait_hipfort PUBLIC plait_hip)
set_target_properties(plait_hipfort PROPERTIES
                      Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/include/rocm)

# The same code and modules, for a program that takes the HIP calls from ROCm's own runtime.
add_library(plait_hipfort_amd STATIC $<TARGET_OBJECTS:plait_hipfort>)
add_dependencies(plait_hipfort_amd plait_hipfort)
target_link_libraries(plait_hipfort_amd PUBLIC plait_rocblas_amd)
set_target_properties(plait_hipfort_amd PROPERTIES LINKER_LANGUAGE Fortran)
set(modules)
foreach(source ${sources})
    file(STRINGS ${source} lines REGEX "^module [a-z_]+$")
    list(TRANSFORM lines REPLACE "module (.+)" "${PROJECT_BINARY_DIR}/include/rocm/\\1.mod")
    list(APPEND modules ${lines})
endforeach()
add_custom_command(TARGET plait_hipfort_amd POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E copy ${modules} ${PROJECT_BINARY_DIR}/include/amd
                   VERBATIM)
