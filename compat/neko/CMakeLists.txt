set(PLAIT_NEKO_REAL double CACHE STRING "The real type of libplait_neko: double or float")
if(NOT PLAIT_NEKO_REAL MATCHES "^(double|float)$")
  message(FATAL_ERROR "PLAIT_NEKO_REAL is '${PLAIT_NEKO_REAL}', not double or float.")
endif()

function(add_neko_library name real)
  add_library(${name} SHARED ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mathops.c)
  target_compile_definitions(${name} PRIVATE PLAIT_NEKO_REAL=${real})
  target_link_libraries(${name} PRIVATE plait Threads::Threads)
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden)
endfunction()

add_neko_library(plait_neko ${PLAIT_NEKO_REAL})
