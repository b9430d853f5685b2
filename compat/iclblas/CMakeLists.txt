# The header has a folder of its own, so that it never hides the original from a native program.
configure_file(iclBLAS.h ${PROJECT_BINARY_DIR}/include/iclblas/iclBLAS.h COPYONLY)

add_library(plait_iclblas SHARED handle.c routines.c)
target_include_directories(plait_iclblas INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(plait_iclblas PRIVATE plait Threads::Threads)
set_target_properties(plait_iclblas PROPERTIES C_VISIBILITY_PRESET hidden)
