add_test_program(test_formula errors.c expressions.c extremes.c functions.c indices.c kernels.c
                 lists.c main.c)
target_link_libraries(test_formula PRIVATE Threads::Threads)

add_isa_suites(formula test_formula)
if(NOT CMAKE_CROSSCOMPILING)
  set(on_opencl test_formula --device opencl)
  add_suite(formula.opencl "opencl;slow" "${opencl}" ${on_opencl} text expressions kernels)
  add_suite(formula.opencl.more opencl "${opencl}" ${on_opencl} extremes indices)
  add_suite(formula.opencl.slow "opencl;slow" "${opencl}" ${on_opencl} functions lists)
  add_suite(formula.opencl.gpu_shape "opencl;long" "${opencl};PLAIT_GPU_SHAPE=gpu" ${on_opencl})
endif()
