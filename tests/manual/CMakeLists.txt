# The manual's examples that no other folder runs, and the check that none is left out.
include(../ranks/mpi.cmake)

find_program(PLAIT_PYTHON python3)
if(PLAIT_PYTHON)
  add_suite(manual.pages cpu "" ${PLAIT_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/pages
            ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:plait_cli>)
else()
  add_suite(manual.pages cpu "" ${support}/skipped "there is no python3")
endif()

add_test_program(manual_fragments fragments.c)
add_suite(manual.fragments cpu "" manual_fragments)

add_test_program(manual_queues queues.c) # tests/gpu runs it on the test driver too
add_suite(manual.queues.opencl opencl "${opencl}" manual_queues --device opencl)
add_suite(manual.queues.cuda cuda "" manual_queues --device cuda)

add_example(cblas_example compat/cblas.md c c)
target_link_libraries(cblas_example PRIVATE plait_blas)
add_suite(manual.cblas cpu "" cblas_example)
set_tests_properties(manual.cblas PROPERTIES PASS_REGULAR_EXPRESSION "^60 2\n$")

if(NOT CMAKE_CROSSCOMPILING)
  add_example(compiler_example guide/compiler.md c c)
  target_link_libraries(compiler_example PRIVATE plait)
  add_suite(manual.compiler cpu "${with_compiler}" compiler_example)
  set_tests_properties(manual.compiler PROPERTIES PASS_REGULAR_EXPRESSION
                       "^36, compiled at run time\n$")
endif()

if(TARGET plait_fortran)
  enable_language(Fortran)
  add_executable(manual_fortran ${support}/tally.f90 fragments.f90)
  target_compile_options(manual_fortran PRIVATE -Wno-compare-reals)
  target_link_libraries(manual_fortran PRIVATE plait_fortran)
  add_suite(manual.fortran cpu "" manual_fortran)
else()
  add_suite(manual.fortran cpu "" ${support}/skipped "the module was not built")
endif()

if(TARGET sundials_common AND TARGET plait_mpi)
  add_executable(manual_sundials sundials.c)
  target_compile_options(manual_sundials PRIVATE -Wno-unused-parameter)
  target_link_libraries(manual_sundials PRIVATE sundials_common plait_mpi)
  add_mpi_test(manual.sundials 2 PLAIT_DEVICE=cpu manual_sundials)
else()
  add_suite(manual.sundials mpi "" ${support}/skipped "it needs MPI, and SUNDIALS with CVODE")
endif()
