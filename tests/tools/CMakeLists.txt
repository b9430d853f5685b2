foreach(group info check warnings explain elements bench tuning plaitc)
    add_suite(cli_${group} cpu ""
              ${CMAKE_CURRENT_SOURCE_DIR}/run ${group} $<TARGET_FILE_DIR:plait_cli>
              ${CMAKE_C_COMPILER} ${CMAKE_CROSSCOMPILING_EMULATOR})
endforeach()

if(NOT CMAKE_CROSSCOMPILING)
    add_suite(cli_tune slow ""
              ${CMAKE_CURRENT_SOURCE_DIR}/run tune $<TARGET_FILE_DIR:plait_cli> ${CMAKE_C_COMPILER})
    add_suite(cli_bench_opencl opencl "${opencl}"
              ${CMAKE_CURRENT_SOURCE_DIR}/run bench_opencl $<TARGET_FILE_DIR:plait_cli> ${CMAKE_C_COMPILER})
endif()
if(TARGET plait-bench)
    add_suite(cli_benchmark cpu ""
              ${CMAKE_CURRENT_SOURCE_DIR}/run benchmark $<TARGET_FILE_DIR:plait_cli> ${CMAKE_C_COMPILER})
endif()

add_example(readme_example ../README.md c c)
target_link_libraries(readme_example PRIVATE plait)
add_test(NAME readme_example COMMAND readme_example)
set_tests_properties(readme_example PROPERTIES LABELS cpu PASS_REGULAR_EXPRESSION "^60\n$")
