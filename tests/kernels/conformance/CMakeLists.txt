add_test_program(conformance arena.c catalog.c data.c examples.c givens.c huge.c main.c operand.c
                 oracle.c shapes.c trial.c)

if(CMAKE_CROSSCOMPILING_EMULATOR OR PLAIT_SANITIZE)
  set(cpu_size --quick --all)
endif()
add_isa_suites(conformance conformance ${cpu_size})
if(CMAKE_CROSSCOMPILING)
  return()
endif()

set(label opencl)
foreach(shard RANGE 1 4)
  if(shard GREATER 1)
    set(label "opencl;slow")
  endif()
  add_suite(conformance.opencl.${shard} "${label}" "${opencl}"
            conformance --device opencl --shard ${shard}/4)
endforeach()
add_suite(conformance.opencl.gpu_shape "opencl;slow" "${opencl};PLAIT_GPU_SHAPE=gpu"
          conformance --device opencl --shard 1/7)
