add_test_program(test_interp functions.c main.c paths.c streams.c)
add_isa_suites(interp test_interp)
