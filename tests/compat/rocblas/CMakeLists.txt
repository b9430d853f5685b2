include(device_suite.cmake)

add_executable(test_rocblas auxiliary.c errors.c main.c runtime.c symbols.c trial.c values.c)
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

# Programs in C++, as ROCm's users write them.
include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER OR CMAKE_CROSSCOMPILING)
    add_suite(rocblas.cxx cpu "" ${support}/skipped "there is no C++ compiler for this build")
    return()
endif()
enable_language(CXX)
add_executable(rocblas_program program.cpp)
target_compile_options(rocblas_program PRIVATE -Wpedantic -O0)
target_link_libraries(rocblas_program PRIVATE plait_hip)
device_suite(rocblas.cxx.cpu cpu cpu rocblas_program)
device_suite(rocblas.cxx.opencl opencl "opencl;slow" rocblas_program)
