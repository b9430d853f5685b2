add_test_program(test_sequences sequences.c)
add_test_program(test_queue queue.c)
add_test_program(test_deferred_norms norms.c)
add_test_program(test_recurring recurring.c)
target_link_libraries(test_recurring PRIVATE plait_blas)

add_isa_suites(deferred.sequences test_sequences cpu 100)
add_suite(deferred.queue cpu "" test_queue)
# It reads what forked children print, and LeakSanitizer would add a line about the parent's threads.
add_suite(deferred.recurring cpu "PLAIT_TRACE=1;PLAIT_THREADS=1" test_recurring)

if(NOT CMAKE_CROSSCOMPILING)
  add_suite(deferred.norms cpu "${with_compiler}" test_deferred_norms)
  add_suite(deferred.sequences.compiled slow "${with_compiler}" test_sequences cpu 12)
  add_suite(deferred.sequences.compiled.many long "${with_compiler}" test_sequences cpu 100)
  add_suite(deferred.queue.opencl "opencl;slow" "${opencl}" test_queue --device opencl)
  foreach(shape cpu gpu)
    add_suite(deferred.sequences.opencl.${shape}-shape "opencl;slow"
              "${opencl};PLAIT_GPU_SHAPE=${shape}" test_sequences opencl 4)
  endforeach()
endif()
