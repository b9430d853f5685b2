add_test_program(test_api bad_input.c bound.c flat.c main.c overlap.c services.c threads.c)
target_link_libraries(test_api PRIVATE Threads::Threads $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)
add_test_program(test_heap heap.c)
if(PLAIT_SANITIZE)
  target_compile_definitions(test_heap PRIVATE SANITIZED)
endif()
foreach(program environment trace)
  add_test_program(test_${program} ${program}.c)
  target_link_libraries(test_${program} PRIVATE plait_blas plait_rocblas plait_iclblas Threads::Threads)
endforeach()

add_isa_suites(api test_api)
add_isa_suites(heap test_heap)

# libplait_blas has no status, so it prints a line as it loads.
foreach(wrong ISA=sse9 THREADS=many THREADS=-2 THREADS=3x THREADS=0 TRACE=yes REPRODUCIBLE=on
              CACHE=off CC_TIMEOUT=soon)
  string(REGEX REPLACE "=(.*)" " is '\\1'" words PLAIT_${wrong})
  add_suite(environment.${wrong} cpu "PLAIT_DEVICE=cpu;PLAIT_${wrong}" test_environment refused ${words})
  set_tests_properties(environment.${wrong} PROPERTIES
                       PASS_REGULAR_EXPRESSION "^libplait_blas: ${words}.* passed, 0 failed")
endforeach()
add_suite(environment.DEVICE=abacus cpu PLAIT_DEVICE=abacus test_environment device
          "PLAIT_DEVICE is 'abacus'")
add_suite(environment.THREADS=3 cpu "PLAIT_DEVICE=cpu;PLAIT_THREADS=3" test_environment threads 3)
foreach(on 0 1)
  add_suite(trace.${on} cpu "PLAIT_DEVICE=cpu;PLAIT_TRACE=${on}" test_trace)
endforeach()
add_suite(trace.no_calls cpu PLAIT_TRACE=1 test_trace idle)
set_tests_properties(trace.no_calls PROPERTIES PASS_REGULAR_EXPRESSION
                     "process [0-9]+: no calls reached [^\n]*libplait_blas.so")

if(NOT CMAKE_CROSSCOMPILING)
  foreach(program api heap)
    add_suite(${program}.opencl "opencl;slow" "${opencl}" test_${program} --device opencl)
  endforeach()
  add_suite(trace.opencl opencl "${opencl};PLAIT_DEVICE=opencl;PLAIT_TRACE=1" test_trace)
  add_suite(environment.GPU_SHAPE=round opencl "${opencl};PLAIT_DEVICE=opencl;PLAIT_GPU_SHAPE=round"
            test_environment device "PLAIT_GPU_SHAPE is 'round'")
endif()
