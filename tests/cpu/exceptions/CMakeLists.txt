add_test_program(test_exceptions main.c)
# The loops are optimised as a user's are, since an optimiser can move a quotient past its guard.
plait_add_kernels(test_exceptions formulas.plait LOOP_OPTIONS -fno-sanitize=all
                  SIGNATURES quotient:f32 quotient:c64 guarded:f64 functions:f32 counted:f32
                             sum_of_quotients:f32_f64 sum_of_quotients:f64 length:f32 length:c64
                             scaled_norm:f64)
add_isa_suites(exceptions.ahead test_exceptions "compiled ahead")
add_isa_suites(exceptions.interp test_exceptions interpreter)
if(NOT CMAKE_CROSSCOMPILING)
  add_suite(exceptions.jit "cpu;slow" "${with_compiler}" test_exceptions "compiled at run time")
endif()
