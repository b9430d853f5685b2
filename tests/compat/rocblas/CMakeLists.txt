include(device_suite.cmake)

add_executable(test_rocblas auxiliary.c errors.c main.c symbols.c trial.c values.c)
target_link_libraries(test_rocblas PRIVATE plait_hip test_device)
target_compile_options(test_rocblas PRIVATE -Werror=incompatible-pointer-types)

device_suite(rocblas.cpu cpu cpu test_rocblas)
device_suite(rocblas.opencl.z opencl opencl test_rocblas Z)
device_suite(rocblas.opencl.others opencl "opencl;slow" test_rocblas HBSDC)
device_suite(rocblas.cuda cuda cuda test_rocblas HDZ)
add_suite(rocblas.no_device cpu PLAIT_DEVICE=abacus test_rocblas --no-device)
add_suite(rocblas.exports cpu "" ${CMAKE_CURRENT_SOURCE_DIR}/exports ${CMAKE_NM}
          $<TARGET_FILE:plait_rocblas> $<TARGET_FILE:plait_hip> $<TARGET_FILE:test_rocblas>)

add_example(rocblas_example compat/rocblas.md c c)
target_link_libraries(rocblas_example PRIVATE plait_hip)
device_suite(rocblas.example cpu cpu rocblas_example)
set_tests_properties(rocblas.example PROPERTIES PASS_REGULAR_EXPRESSION "^10 26\n$")
