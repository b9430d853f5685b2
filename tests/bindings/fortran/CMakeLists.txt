if(NOT TARGET plait_fortran)
  add_suite(fortran cpu "" ${support}/skipped "the module was not built")
  return()
endif()
enable_language(Fortran)

add_executable(fortran_module ${support}/tally.f90 checks.f90 arrays.f90 devices.f90
                              grids.f90 sites.f90 main.f90)
target_compile_options(fortran_module PRIVATE -Wno-compare-reals)
target_link_libraries(fortran_module PRIVATE plait_fortran)
add_suite(fortran.cpu cpu "" fortran_module cpu)
add_suite(fortran.opencl opencl "${opencl}" fortran_module opencl)
add_suite(fortran.cuda cuda "${opencl}" fortran_module cuda)
add_suite(fortran.hip hip "${opencl}" fortran_module hip)

add_example(fortran_example guide/fortran.md fortran f90)
target_link_libraries(fortran_example PRIVATE plait_fortran)
add_suite(fortran.example cpu PLAIT_DEVICE=cpu fortran_example)
set_tests_properties(fortran.example PROPERTIES PASS_REGULAR_EXPRESSION "^ 13.0  5.0 32.0\n$")
