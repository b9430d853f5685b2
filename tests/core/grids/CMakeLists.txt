add_test_program(test_grids field.c main.c refusals.c stencils.c values.c)

add_isa_suites(grids test_grids)
if(NOT CMAKE_CROSSCOMPILING)
  add_suite(grids.jit "cpu;slow" "${with_compiler}" test_grids values stencils)
  add_suite(grids.opencl "opencl;slow" "${opencl}" test_grids --device opencl)
  add_suite(grids.opencl.gpu_shape "opencl;slow" "${opencl};PLAIT_GPU_SHAPE=gpu" test_grids --device opencl)
endif()
