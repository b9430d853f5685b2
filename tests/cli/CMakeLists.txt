foreach(group info explain elements plaitc)
    add_test(NAME cli_${group}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${group} $<TARGET_FILE_DIR:plait_cli>
                     ${CMAKE_C_COMPILER} ${CMAKE_CROSSCOMPILING_EMULATOR})
    set_tests_properties(cli_${group} PROPERTIES LABELS cpu)
endforeach()
