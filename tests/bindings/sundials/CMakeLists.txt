include(../../ranks/mpi.cmake)
if(TARGET plait_sundials)
  find_package(SUNDIALS CONFIG QUIET)
endif()
if(NOT TARGET plait_sundials OR NOT TARGET SUNDIALS::cvode)
  add_suite(sundials cpu "" ${support}/skipped "it needs SUNDIALS 6 or 7, with CVODE")
  return()
endif()

add_library(sundials_common OBJECT common.c)
target_link_libraries(sundials_common PUBLIC plait_sundials test_device SUNDIALS::cvode)

# add_sundials_suites(NAME PROGRAM), for each device.
function(add_sundials_suites name program)
  add_isa_suites(${name} ${program})
  add_suite(${name}.opencl slow "${opencl}" ${program} --device opencl)
  add_suite(${name}.cuda cuda "" ${program} --device cuda)
  add_suite(${name}.hip hip "" ${program} --device hip)
endfunction()

add_executable(test_sundials interface.c main.c operations.c solvers.c)
target_link_libraries(test_sundials PRIVATE sundials_common)
add_sundials_suites(sundials test_sundials)

if(TARGET plait_mpi)
  add_executable(test_sundials_ranks ranks.c)
  target_link_libraries(test_sundials_ranks PRIVATE sundials_common plait_mpi)
endif()
add_mpi_test(sundials.ranks 3 "" test_sundials_ranks)

# SUNDIALS' own suite, where Debian's package of version 6 has put it.
set(suite /usr/share/doc/libsundials-dev/examples/nvector/serial)
if(SUNDIALS_VERSION_MAJOR EQUAL 6 AND EXISTS ${suite}/test_nvector.c)
  add_executable(test_sundials_suite suite.c ${suite}/test_nvector.c)
  set_source_files_properties(${suite}/test_nvector.c PROPERTIES COMPILE_OPTIONS "-w;-O0")
  target_include_directories(test_sundials_suite SYSTEM PRIVATE ${suite})
  target_link_libraries(test_sundials_suite PRIVATE sundials_common)
  add_sundials_suites(sundials.suite test_sundials_suite)
else()
  add_suite(sundials.suite cpu "" ${support}/skipped
            "it needs SUNDIALS 6, and the examples of Debian's libsundials-dev")
endif()

add_example(sundials_example guide/sundials.md c c)
target_compile_options(sundials_example PRIVATE -Wno-unused-parameter)
target_link_libraries(sundials_example PRIVATE plait_sundials SUNDIALS::cvode)
add_suite(sundials.example cpu "" sundials_example)
set_tests_properties(sundials.example PROPERTIES PASS_REGULAR_EXPRESSION "^0.3679\n")

# The example fails unless it meets the exact solution.
add_suite(sundials.cvode cpu "" plait-cvode cpu 120)
add_suite(sundials.cvode.opencl long "${opencl}" plait-cvode opencl 30)
add_suite(sundials.cvode.cuda cuda "" plait-cvode cuda 120)
add_suite(sundials.cvode.hip hip "" plait-cvode hip 120)
