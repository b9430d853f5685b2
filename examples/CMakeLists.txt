add_executable(plait-cg cg.c)
target_link_libraries(plait-cg PRIVATE plait m)

foreach(device cpu opencl)
    add_test(NAME demo_${device} COMMAND plait-cg ${device} 14)
    set_tests_properties(demo_${device} PROPERTIES LABELS ${device})
endforeach()
set_tests_properties(demo_opencl PROPERTIES
    ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache
    SKIP_REGULAR_EXPRESSION "plait_open: .*(no OpenCL platform|libOpenCL)")
