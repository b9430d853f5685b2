add_test_program(test_catalog . main.c oracle.c page.c trial.c)

foreach(isa IN LISTS PLAIT_ISAS)
  add_suite(catalog.${isa} cpu PLAIT_ISA=${isa} test_catalog)
endforeach()
add_suite(catalog.page cpu "" test_catalog --page ${PROJECT_SOURCE_DIR}/docs/migration.md)

if(NOT CMAKE_CROSSCOMPILING)
  add_suite(catalog.opencl.sample opencl "${opencl}" test_catalog --device opencl
            axpy_dot add_integer sqrt_abs constraint_test wrms_masked argmin max_deviation
            block_axpy gather_scatter_add cg3_update pipecg_scalars pipecg_update bicgstab_update
            chebyshev_update)
  add_suite(catalog.opencl long "${opencl}" test_catalog --device opencl)
endif()
