add_test_program(test_formula advice.c bounds.c complex.c copies.c definitions.c errors.c
                 expressions.c extremes.c folds.c functions.c indices.c kernels.c lists.c main.c
                 operators.c position.c recipes.c)
target_compile_definitions(test_formula PRIVATE
                           RECIPES="${PROJECT_SOURCE_DIR}/docs/guide/recipes.md")
target_link_libraries(test_formula PRIVATE Threads::Threads)

add_isa_suites(formula test_formula)
add_suite(formula.without_libmvec cpu PLAIT_LIBMVEC=0 test_formula functions)
if(NOT CMAKE_CROSSCOMPILING)
  find_path(PLAIT_MPFR_INCLUDE mpfr.h)
  find_library(PLAIT_MPFR mpfr)
  if(PLAIT_MPFR_INCLUDE AND PLAIT_MPFR)
    target_compile_definitions(test_formula PRIVATE HAS_MPFR)
    target_include_directories(test_formula PRIVATE ${PLAIT_MPFR_INCLUDE})
    target_link_libraries(test_formula PRIVATE ${PLAIT_MPFR})
  endif()
  add_suite(formula.jit "cpu;slow" "${with_compiler}" test_formula functions position unit)
  set(on_opencl test_formula --device opencl)
  add_suite(formula.opencl "opencl;slow" "${opencl}" ${on_opencl} text expressions kernels)
  add_suite(formula.opencl.more "opencl;slow" "${opencl}" ${on_opencl} extremes indices)
  add_suite(formula.opencl.slow "opencl;slow" "${opencl}" ${on_opencl} functions lists)
  add_suite(formula.opencl.complex "opencl;slow" "${opencl}" ${on_opencl} complex copies position)
  add_suite(formula.opencl.files "opencl;slow" "${opencl}"
            ${on_opencl} definitions operators recipes)
  add_suite(formula.opencl.folds "opencl;slow" "${opencl}" ${on_opencl} unit folds)
  add_suite(formula.opencl.gpu_shape.copies "opencl;slow" "${opencl};PLAIT_GPU_SHAPE=gpu"
            ${on_opencl} copies position)
  add_suite(formula.opencl.gpu_shape "opencl;long" "${opencl};PLAIT_GPU_SHAPE=gpu" ${on_opencl})
endif()
