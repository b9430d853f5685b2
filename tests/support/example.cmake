# add_example(NAME PAGE LANGUAGE EXTENSION) builds the first block of that language in docs/PAGE, so
# that what a page shows is known to work.
function(add_example name page language extension)
  set(page ${PROJECT_SOURCE_DIR}/docs/${page})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} text)
  if(NOT text MATCHES "```${language}\n([^`]*)```")
    message(FATAL_ERROR "${page} has no ${language} example.")
  endif()
  set(code "${CMAKE_MATCH_1}")
  file(CONFIGURE OUTPUT ${name}.${extension} CONTENT "@code@" @ONLY)
  add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.${extension})
endfunction()
