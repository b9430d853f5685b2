# device_suite(NAME DEVICE LABELS PROGRAM ARGUMENT...) runs a test with $PLAIT_DEVICE set.
function(device_suite name device labels)
    if(device STREQUAL "cpu" OR NOT CMAKE_CROSSCOMPILING)
        add_suite(${name} ${device} "PLAIT_DEVICE=${device};${opencl}" ${ARGN})
        set_tests_properties(${name} PROPERTIES LABELS "${labels}")
    endif()
endfunction()
