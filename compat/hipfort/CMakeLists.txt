# fortran/CMakeLists.txt has looked for the compiler.
if(NOT CMAKE_Fortran_COMPILER)
    message(STATUS "No Fortran compiler was found, so the hipfort modules are not built.")
    return()
endif()
enable_language(Fortran)

# The parts are written now, since CMake looks in them for the order of the modules.
set(rocblas ${PROJECT_SOURCE_DIR}/compat/rocblas)
file(GLOB inputs *.in ${rocblas}/rocblas.h.in)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})
set(OUT ${CMAKE_CURRENT_BINARY_DIR})
include(generate.cmake)

# Static, as hipfort is. The specifics only pass addresses on, so optimising them buys nothing.
add_library(plait_hipfort STATIC hipfort.f90 hipfort_rocblas.f90 rocblas.f90 sections.f90)
target_include_directories(plait_hipfort PRIVATE ${OUT} PUBLIC ${PROJECT_BINARY_DIR}/include/rocm)
target_compile_options(plait_hipfort PRIVATE
                       "$<$<Fortran_COMPILER_ID:GNU>:-O0;-ffree-line-length-none>")
target_link_libraries(plait_hipfort PUBLIC plait_hip)
set_target_properties(plait_hipfort PROPERTIES
                      Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/include/rocm)
