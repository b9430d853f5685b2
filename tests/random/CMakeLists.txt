set(PLAIT_RANDOM_AHEAD 20 CACHE STRING "How many random formulas the tests compile ahead")

add_library(random_trees STATIC generate.c print.c ../support/number.c)
target_include_directories(random_trees PUBLIC ${public_includes})
target_link_libraries(random_trees PUBLIC test_support)

add_executable(random_write write.c)
target_link_libraries(random_write PRIVATE random_trees)
set(formulas ${CMAKE_CURRENT_BINARY_DIR}/random.plait)
add_custom_command(OUTPUT ${formulas} COMMAND random_write ${formulas} ${PLAIT_RANDOM_AHEAD}
                   DEPENDS random_write VERBATIM)

# A seed's last digit gives its signature, as in generate.c.
set(spellings f32 f64 c32 c64 f32_f64 c32_f64 f64 c64 f16 cbf16_f64)
math(EXPR last "${PLAIT_RANDOM_AHEAD} - 1")
set(signatures)
foreach(seed RANGE ${last})
  math(EXPR digit "${seed} % 10")
  list(GET spellings ${digit} spelling)
  list(APPEND signatures random_${seed}:${spelling})
endforeach()

add_executable(test_random main.c oracle.c)
target_link_libraries(test_random PRIVATE random_trees test_device)
target_compile_definitions(test_random PRIVATE AHEAD=${PLAIT_RANDOM_AHEAD})
plait_add_kernels(test_random ${formulas} SIGNATURES ${signatures}
                  LOOP_OPTIONS ${quick_loops} -fsanitize-coverage=trace-pc)

set(count 200)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(count 50)
endif()
foreach(isa IN LISTS PLAIT_ISAS)
  add_suite(random.tiles.${isa} cpu PLAIT_ISA=${isa} test_random cpu 1000 ${count})
  add_suite(random.ahead.${isa} cpu PLAIT_ISA=${isa} test_random ahead 0 ${PLAIT_RANDOM_AHEAD})
endforeach()
add_suite(random.tiles.many long "" test_random cpu 2000 5000)
add_suite(random.cuda cuda "${opencl}" test_random cuda 100 40)
if(NOT CMAKE_CROSSCOMPILING)
  add_suite(random.opencl opencl "${opencl}" test_random opencl 100 8)
  add_suite(random.opencl.gpu_shape "opencl;slow" "${opencl};PLAIT_GPU_SHAPE=gpu"
            test_random opencl 108 4)
  add_suite(random.opencl.many "opencl;long" "${opencl}" test_random opencl 200 60)
endif()
