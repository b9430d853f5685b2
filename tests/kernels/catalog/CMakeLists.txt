add_test_program(test_catalog main.c oracle.c page.c rows.c trial.c)

add_isa_suites(catalog test_catalog)
add_suite(catalog.page cpu "" test_catalog --page ${PROJECT_SOURCE_DIR}/docs/compat/migration.md)

if(NOT CMAKE_CROSSCOMPILING)
  add_suite(catalog.opencl.sample "opencl;slow" "${opencl}" test_catalog --device opencl
            axpy_dot add_integer sqrt_abs constraint_test wrms_masked argmin max_deviation
            block_axpy gather_scatter_add cg3_update pipecg_scalars pipecg_update bicgstab_update
            chebyshev_update)
  add_suite(catalog.opencl long "${opencl}" test_catalog --device opencl)
endif()
