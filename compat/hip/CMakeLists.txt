# The stand-in for HIP's runtime. Its headers join rocBLAS's.
foreach(header hip_complex.h hip_runtime.h hip_runtime_api.h hip_vector_types.h)
    configure_file(include/hip/${header} ${PROJECT_BINARY_DIR}/include/rocm/hip/${header} COPYONLY)
endforeach()

add_library(plait_hip SHARED copies.c device.c errors.c memory.c streams.c)
target_include_directories(plait_hip PRIVATE ../rocblas)
target_link_libraries(plait_hip PUBLIC plait_rocblas PRIVATE plait)
