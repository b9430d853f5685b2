add_executable(iclblas_routines main.c results.c statuses.c)
target_link_libraries(iclblas_routines PRIVATE plait_iclblas plait test_support Threads::Threads
                                               ${CMAKE_DL_LIBS})
add_suite(iclblas.cpu cpu PLAIT_DEVICE=cpu iclblas_routines cpu all)
add_suite(iclblas.cuda cuda "${opencl};PLAIT_DEVICE=cuda" iclblas_routines cuda real)
add_suite(iclblas.exports cpu "" ${PROJECT_SOURCE_DIR}/tests/compat/blas/exports ${CMAKE_NM}
          $<TARGET_FILE:plait_iclblas> $<TARGET_FILE:iclblas_routines>)
if(NOT CMAKE_CROSSCOMPILING)
  add_suite(iclblas.opencl.real opencl "${opencl};PLAIT_DEVICE=" iclblas_routines opencl real)
  add_suite(iclblas.opencl.all opencl "${opencl};PLAIT_DEVICE=" iclblas_routines opencl all)
  set_property(TEST iclblas.opencl.all APPEND PROPERTY LABELS slow)
endif()

# With OpenCL's list of drivers hidden, the default device is the CPU.
set(no_opencl PLAIT_DEVICE= OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/none OCL_ICD_FILENAMES=)
add_example(iclblas_example compat/iclblas.md c c)
target_link_libraries(iclblas_example PRIVATE plait_iclblas)
add_suite(iclblas.example.without_opencl cpu "${no_opencl}" iclblas_example)
set_tests_properties(iclblas.example.without_opencl PROPERTIES PASS_REGULAR_EXPRESSION "^60 2\n$")

find_program(PLAIT_HOST_CXX NAMES g++ clang++ c++)
if(PLAIT_HOST_CXX AND NOT CMAKE_CROSSCOMPILING)
  add_suite(iclblas.cxx cpu "" ${PLAIT_HOST_CXX} -fsyntax-only -Wall -Wextra -Werror
            -I${PROJECT_BINARY_DIR}/include/iclblas ${CMAKE_CURRENT_SOURCE_DIR}/header.cpp)
endif()
