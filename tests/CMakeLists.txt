# What the tests share. Each folder at the end of this file adds its own programs and tests.
find_package(Threads REQUIRED)
find_package(OpenMP COMPONENTS C)

set(support ${CMAKE_CURRENT_SOURCE_DIR}/support)
include(support/example.cmake)

add_library(test_support STATIC support/check.c support/text.c)
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC m)

add_library(test_device STATIC support/device.c support/number.c)
target_link_libraries(test_device PUBLIC test_support plait ${CMAKE_DL_LIBS})
# Lets the compiler inline the small functions that every element passes through.
set_target_properties(test_device PROPERTIES C_VISIBILITY_PRESET hidden)

# add_test_program(NAME SOURCE...)
function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_device)
endfunction()

# Tests run side by side, so idle workers must not spin. An allocation that is meant to fail must
# not end the program. A test's engine must not hang on timing, or on what the user has in the
# cache, so it has no run-time compiler unless it adds ${with_compiler}. Nor does it read saved tuning.
set(common_environment OMP_WAIT_POLICY=passive ASAN_OPTIONS=allocator_may_return_null=1
                       PLAIT_CC=none PLAIT_TUNING=none)
set(with_compiler PLAIT_CC=${CMAKE_C_COMPILER} XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)

# add_suite(NAME LABEL "VARIABLE=VALUE;..." PROGRAM ARGUMENT...)
function(add_suite name label environment)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS "${label}" SKIP_RETURN_CODE 77 TIMEOUT 900
                       ENVIRONMENT "${common_environment};${environment}")
endfunction()

# add_isa_suites(NAME PROGRAM ARGUMENT...) adds NAME.ISA for each ISA of the build.
function(add_isa_suites name)
  foreach(isa IN LISTS PLAIT_ISAS)
    add_suite(${name}.${isa} cpu PLAIT_ISA=${isa} ${ARGN})
  endforeach()
endfunction()

# For plait_add_kernels. Sanitizers would take minutes over its loops, and see those of the built-ins.
set(quick_loops -O1 -fno-sanitize=all)

# The environment of a test on OpenCL. PoCL would compile each program again for its work-group
# size, which doubles the time.
if(NOT CMAKE_CROSSCOMPILING)
  set(opencl XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache
             POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache/pocl POCL_WORK_GROUP_SPECIALIZATION=0)
endif()

if(PLAIT_SANITIZE MATCHES fuzzer)
  add_subdirectory(fuzz)
endif()
foreach(folder lang ir/reproducible codegen/random core/api core/deferred core/faults core/guest
               core/sites core/stress ranks cpu/loops cpu/exceptions cpu/interp cpu/jit cpu/tuning gpu
               core/grids kernels/conformance kernels/catalog tools bindings/cpp bindings/fortran
               bindings/python bindings/sundials
               compat/blas compat/preload compat/rocblas compat/hipfort compat/iclblas compat/neko
               examples manual package)
  add_subdirectory(${folder})
endforeach()
