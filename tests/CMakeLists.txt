find_package(Threads REQUIRED)
find_package(OpenMP COMPONENTS C)

add_library(test_support STATIC support/check.c support/text.c)
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC m)

add_library(test_device STATIC support/device.c support/number.c)
target_link_libraries(test_device PUBLIC test_support plait ${CMAKE_DL_LIBS})
# Lets the compiler inline the small functions that every element passes through.
set_target_properties(test_device PROPERTIES C_VISIBILITY_PRESET hidden)

function(add_test_program name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE sources)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE test_device)
endfunction()

add_test_program(conformance conformance arena.c catalog.c data.c examples.c givens.c huge.c main.c
                 operand.c oracle.c sweeps.c trial.c)
add_test_program(test_formula formula errors.c expressions.c extremes.c functions.c indices.c
                 kernels.c lists.c main.c)
add_test_program(test_api api bad_input.c flat.c main.c overlap.c services.c threads.c)
add_test_program(test_heap api heap.c)
add_test_program(test_loops loops builtins.c main.c searches.c strands.c tables.c)
add_test_program(test_tiles tiles functions.c main.c paths.c streams.c)
foreach(program environment trace)
  add_test_program(test_${program} api ${program}.c)
  target_link_libraries(test_${program} PRIVATE plait_blas plait_rocblas plait_iclblas Threads::Threads)
endforeach()
target_link_libraries(test_formula PRIVATE Threads::Threads)
target_link_libraries(test_api PRIVATE Threads::Threads $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)
if(PLAIT_SANITIZE)
  target_compile_definitions(test_heap PRIVATE SANITIZED)
endif()

# Tests run side by side, so idle workers must not spin. An allocation that is meant to fail must
# not end the program.
set(common_environment OMP_WAIT_POLICY=passive ASAN_OPTIONS=allocator_may_return_null=1)

# add_suite(NAME LABEL "VARIABLE=VALUE;..." PROGRAM ARGUMENT...)
function(add_suite name label environment)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS "${label}" SKIP_RETURN_CODE 77 TIMEOUT 900
                       ENVIRONMENT "${common_environment};${environment}")
endfunction()

# For plait_add_kernels. Sanitizers would take minutes over its loops, and see those of the built-ins.
set(quick_loops -O1 -fno-sanitize=all)

if(CMAKE_CROSSCOMPILING_EMULATOR OR PLAIT_SANITIZE)
  set(cpu_size --quick --all)
endif()
foreach(isa IN LISTS PLAIT_ISAS)
  add_suite(conformance.${isa} cpu PLAIT_ISA=${isa} conformance ${cpu_size})
  foreach(program formula api heap loops tiles)
    add_suite(${program}.${isa} cpu PLAIT_ISA=${isa} test_${program})
  endforeach()
endforeach()

# libplait_blas has no status, so it prints a line as it loads.
foreach(wrong ISA=sse9 THREADS=many THREADS=-2 THREADS=3x THREADS=0 TRACE=yes REPRODUCIBLE=on
              CACHE=off)
  string(REGEX REPLACE "=(.*)" " is '\\1'" words PLAIT_${wrong})
  add_suite(environment.${wrong} cpu "PLAIT_DEVICE=cpu;PLAIT_${wrong}" test_environment refused ${words})
  set_tests_properties(environment.${wrong} PROPERTIES
                       PASS_REGULAR_EXPRESSION "^libplait_blas: ${words}.* passed, 0 failed")
endforeach()
add_suite(environment.DEVICE=abacus cpu PLAIT_DEVICE=abacus test_environment device
          "PLAIT_DEVICE is 'abacus'")
foreach(on 0 1)
  add_suite(trace.${on} cpu "PLAIT_DEVICE=cpu;PLAIT_TRACE=${on}" test_trace)
endforeach()
add_suite(environment.THREADS=3 cpu "PLAIT_DEVICE=cpu;PLAIT_THREADS=3" test_environment threads 3)

if(NOT CMAKE_CROSSCOMPILING)
  # PoCL would compile each program again for its work-group size, which doubles the time.
  set(opencl XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache
             POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache/pocl POCL_WORK_GROUP_SPECIALIZATION=0)
  set(label opencl)
  foreach(shard RANGE 1 4)
    if(shard GREATER 2)
      set(label "opencl;slow")
    endif()
    add_suite(conformance.opencl.${shard} "${label}" "${opencl}"
              conformance --device opencl --shard ${shard}/4)
  endforeach()
  add_suite(conformance.opencl.gpu_shape "opencl;slow" "${opencl};PLAIT_GPU_SHAPE=gpu"
            conformance --device opencl --shard 1/7)
  foreach(program api heap)
    add_suite(${program}.opencl opencl "${opencl}" test_${program} --device opencl)
  endforeach()
  set(formula test_formula --device opencl)
  add_suite(formula.opencl "opencl;slow" "${opencl}" ${formula} text expressions kernels)
  add_suite(formula.opencl.more opencl "${opencl}" ${formula} extremes indices)
  add_suite(formula.opencl.slow "opencl;slow" "${opencl}" ${formula} functions lists)
  add_suite(formula.opencl.gpu_shape "opencl;long" "${opencl};PLAIT_GPU_SHAPE=gpu" ${formula})
  add_suite(trace.opencl opencl "${opencl};PLAIT_DEVICE=opencl;PLAIT_TRACE=1" test_trace)
  add_suite(environment.GPU_SHAPE=round opencl "${opencl};PLAIT_DEVICE=opencl;PLAIT_GPU_SHAPE=round"
            test_environment device "PLAIT_GPU_SHAPE is 'round'")
endif()

if(PLAIT_SANITIZE MATCHES fuzzer)
  add_subdirectory(fuzz)
endif()
foreach(folder random faults stress blas catalog cli examples gpu reproducible mpi fortran iclblas
               neko preload rocblas hipfort package)
  add_subdirectory(${folder})
endforeach()
