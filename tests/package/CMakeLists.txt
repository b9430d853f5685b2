# Flat entries and BLAS become calls on views when traced or reproducible. Their suites run so too.
add_executable(flat_modes flat_modes.c layout.c)
target_link_libraries(flat_modes PRIVATE plait plait_blas test_support Threads::Threads)
add_suite(flat_modes.reproducible cpu PLAIT_REPRODUCIBLE=1 flat_modes)
add_suite(flat_modes.blas.reproducible cpu PLAIT_REPRODUCIBLE=1 blas_cblas)
add_suite(flat_modes.blas.trace cpu PLAIT_TRACE=1 blas_fortran)
add_suite(flat_modes.blas.process cpu "PLAIT_REPRODUCIBLE=1;PLAIT_THREADS=8" blas_process
          $<TARGET_FILE:plait_blas>)

# plait_add_kernels, in the build tree.
add_executable(user_kernels kernels.c)
target_link_libraries(user_kernels PRIVATE test_support)
plait_add_kernels(user_kernels solver.plait
                  SIGNATURES relax:f64 relax:c64 combine:f64 mix:f64 pick:f64 quotient:f64
                             deficit:f64 recentre:f64 slope:f64
                  LOOP_OPTIONS ${quick_loops} -fsanitize-coverage=trace-pc)
add_isa_suites(user_kernels user_kernels cpu)
add_suite(user_kernels.cuda cuda "${opencl}" user_kernels cuda)
add_suite(user_kernels.hip hip "${opencl}" user_kernels hip)

add_executable(user_names names.c)
target_compile_options(user_names PRIVATE -Wpedantic -Wshadow)
plait_add_kernels(user_names names.plait SIGNATURES f64 LOOP_OPTIONS ${quick_loops})
add_suite(user_names.c cpu "" user_names)

add_suite(plaitc.user cpu "" ${CMAKE_CURRENT_SOURCE_DIR}/tools ${CMAKE_CROSSCOMPILING_EMULATOR}
          $<TARGET_FILE:plaitc>)

set(components)
set(libraries)
foreach(name fortran mpi mpi_fortran sundials blas rocblas hip hipfort iclblas neko)
  if(TARGET plait_${name})
    list(APPEND components ${name})
    list(APPEND libraries $<TARGET_FILE:plait_${name}>)
  endif()
endforeach()
foreach(name rocblas_amd hipfort_amd)
  if(TARGET plait_${name})
    list(APPEND components ${name})
  endif()
endforeach()
list(FILTER libraries EXCLUDE REGEX hipfort) # it is static
add_suite(exports cpu "" ${CMAKE_CURRENT_SOURCE_DIR}/exports ${CMAKE_NM} $<TARGET_FILE:plait>
          ${libraries})

if(CMAKE_CROSSCOMPILING OR PLAIT_SANITIZE)
  return()
endif()
add_suite(user_kernels.opencl opencl "${opencl}" user_kernels opencl)

find_program(PLAIT_HOST_CXX NAMES g++ clang++ c++)
if(PLAIT_HOST_CXX)
  add_suite(user_names.cxx cpu "" ${PLAIT_HOST_CXX} -fsyntax-only -Wall -Wextra -Wpedantic -Werror
            "-I$<JOIN:$<TARGET_PROPERTY:user_names,INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>"
            -std=c++17 -include names.plait.hpp
            -x c++ ${CMAKE_CURRENT_SOURCE_DIR}/names.c COMMAND_EXPAND_LISTS)
endif()

if(TARGET plait_fortran)
  enable_language(Fortran)
  add_executable(user_fortran ${support}/tally.f90 ../bindings/fortran/checks.f90 kernels.f90)
  target_compile_options(user_fortran PRIVATE -Wno-compare-reals)
  plait_add_kernels(user_fortran names.plait FORTRAN SIGNATURES open:f64 LOOP_OPTIONS ${quick_loops})
  plait_add_kernels(user_fortran solver.plait FORTRAN SIGNATURES relax:f64 LOOP_OPTIONS ${quick_loops})
  add_suite(user_kernels.fortran cpu "" user_fortran)
endif()

foreach(how installed fetched)
  add_suite(package.${how} package "" ${CMAKE_CURRENT_SOURCE_DIR}/outside ${how}
            ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER} ${components})
endforeach()
