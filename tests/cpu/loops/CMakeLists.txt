add_test_program(test_loops builtins.c main.c searches.c streams.c tables.c)
add_isa_suites(loops test_loops)
