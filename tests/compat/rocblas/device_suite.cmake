# device_suite(NAME DEVICE LABELS PROGRAM ARGUMENT...) runs a test with $PLAIT_DEVICE set.
function(device_suite name device labels)
    if(device STREQUAL "cpu" OR NOT CMAKE_CROSSCOMPILING)
        add_suite(${name} ${device} "PLAIT_DEVICE=${device};${opencl}" ${ARGN})
        set_tests_properties(${name} PROPERTIES LABELS "${labels}")
    endif()
endfunction()

# rocm_suite(NAME "VARIABLE=VALUE;..." PROGRAM ARGUMENT...) runs a test on the mock HIP runtime. The
# drop-in's own context lasts as long as the process.
function(rocm_suite name environment)
    set(command ${ARGN})
    if(no_hip_mock)
        set(command ${support}/skipped "${no_hip_mock}")
    endif()
    add_suite(${name} hip-host "PLAIT_DEVICE=;PLAIT_CACHE=0;MOCK_GPU_LEFT_OPEN=1;${environment}"
              ${command})
endfunction()
