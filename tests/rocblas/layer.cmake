# What the tests of rocBLAS and hipfort share.

# Writes the first block of `language` in a page of docs/ to `file`, in the build folder.
function(extract_example page language file)
    set(page ${PROJECT_SOURCE_DIR}/docs/${page})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
    file(READ ${page} text)
    string(REGEX MATCH "```${language}\n([^`]*)```" _ "${text}")
    set(code "${CMAKE_MATCH_1}")
    file(CONFIGURE OUTPUT ${file} CONTENT "@code@" @ONLY)
endfunction()

# device_suite(NAME DEVICE LABELS PROGRAM ARGUMENT...)
function(device_suite name device labels)
    if(device STREQUAL "cpu" OR NOT CMAKE_CROSSCOMPILING)
        add_suite(${name} ${device} "PLAIT_DEVICE=${device};${caches}" ${ARGN})
        set_tests_properties(${name} PROPERTIES LABELS "${labels}")
    endif()
endfunction()
