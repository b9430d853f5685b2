set(PLAIT_NEKO_REAL double CACHE STRING "The real type of libplait_neko: double or float")
if(NOT PLAIT_NEKO_REAL MATCHES "^(double|float)$")
  message(FATAL_ERROR "PLAIT_NEKO_REAL is '${PLAIT_NEKO_REAL}', not double or float.")
endif()
option(PLAIT_NEKO_OLD_ABI "libplait_neko's math entries take no queue argument" OFF)

function(add_neko_library name real old_abi)
  set(sources math.c mathops.c run.c)
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
  add_library(${name} SHARED ${sources})
  target_compile_definitions(${name} PRIVATE PLAIT_NEKO_REAL=${real}
                                             PLAIT_NEKO_OLD_ABI=$<BOOL:${old_abi}>)
  target_link_libraries(${name} PRIVATE plait Threads::Threads)
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden)
endfunction()

add_neko_library(plait_neko ${PLAIT_NEKO_REAL} ${PLAIT_NEKO_OLD_ABI})

configure_file(plait-neko-prepare ${PROJECT_BINARY_DIR}/bin/plait-neko-prepare COPYONLY)
if(PLAIT_INSTALL)
  include(GNUInstallDirs)
  install(PROGRAMS plait-neko-prepare TYPE BIN)
endif()
