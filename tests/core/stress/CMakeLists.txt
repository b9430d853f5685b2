foreach(program endurance far long race stack threads)
  add_executable(test_${program} ${program}.c)
  target_link_libraries(test_${program} PRIVATE test_device)
endforeach()
target_link_libraries(test_far PRIVATE plait_blas plait_rocblas plait_iclblas)
target_link_libraries(test_threads PRIVATE plait_blas plait_rocblas plait_iclblas Threads::Threads
                                           $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)

add_executable(test_reload reload.c)
add_dependencies(test_reload plait plait_blas)
target_include_directories(test_reload PRIVATE ${public_includes})
target_link_libraries(test_reload PRIVATE test_support Threads::Threads ${CMAKE_DL_LIBS})

set(teams PLAIT_DEVICE=cpu PLAIT_THREADS=3)
add_suite(stress.far cpu PLAIT_DEVICE=cpu test_far)
add_suite(stress.endurance slow "" test_endurance cpu 1000000 10000)
add_suite(stress.long long "" test_long)
if(NOT CMAKE_CROSSCOMPILING AND NOT PLAIT_SANITIZE) # sanitizers enlarge each frame
  add_isa_suites(stress.stack test_stack)
  add_suite(stress.stack.compiled slow "${with_compiler}" test_stack)
endif()
if(NOT CMAKE_CROSSCOMPILING)
  add_suite(stress.endurance.opencl "opencl;long" "${opencl}" test_endurance opencl 1000000 1000)
endif()

# Under ThreadSanitizer, LLVM's OpenMP runtime loads its tool Archer, which makes the runtime's
# barriers known. The runtime's own memory is not checked.
set(label cpu)
if(PLAIT_SANITIZE MATCHES thread)
  set(label threads)
  list(APPEND teams
       TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1:allocator_may_return_null=1)
  add_custom_target(thread_tests DEPENDS test_api test_race test_reload test_threads)
  target_compile_definitions(test_api PRIVATE EXTRA_THREADS=1)
  add_suite(stress.api threads "${teams}" test_api)
  add_suite(stress.race threads "${teams}" test_race)
  set_tests_properties(stress.race PROPERTIES PASS_REGULAR_EXPRESSION "ThreadSanitizer: data race")
endif()
foreach(trace 0 1)
  add_suite(stress.threads.trace=${trace} ${label} "${teams};PLAIT_TRACE=${trace}" test_threads)
  add_suite(stress.reload.trace=${trace} ${label} "${teams};PLAIT_TRACE=${trace}" test_reload
            $<TARGET_FILE:plait> $<TARGET_FILE:plait_blas>)
endforeach()
