add_executable(plait-cg cg.c)
target_link_libraries(plait-cg PRIVATE plait m)

foreach(device cpu opencl)
    add_test(NAME demo_${device} COMMAND plait-cg ${device} 14)
    set_tests_properties(demo_${device} PROPERTIES LABELS ${device})
endforeach()
