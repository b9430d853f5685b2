# A cross build would find this machine's SUNDIALS.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(SUNDIALS CONFIG QUIET)
endif()
if(NOT SUNDIALS_FOUND OR NOT SUNDIALS_VERSION_MAJOR MATCHES "^[67]$")
  message(STATUS "Neither SUNDIALS 6 nor 7 was found, so libplait_sundials is not built.")
  return()
endif()
set(core SUNDIALS::core)
if(SUNDIALS_VERSION_MAJOR EQUAL 6)
  set(core SUNDIALS::generic)
endif()

include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES ${core})
unset(PLAIT_SUNDIALS_DOUBLE CACHE)
check_symbol_exists(SUNDIALS_DOUBLE_PRECISION sundials/sundials_config.h PLAIT_SUNDIALS_DOUBLE)
if(NOT PLAIT_SUNDIALS_DOUBLE)
  message(STATUS "SUNDIALS is not in double precision, so libplait_sundials is not built.")
  return()
endif()

add_library(plait_sundials SHARED family.c fused.c standard.c vector.c)
target_link_libraries(plait_sundials PUBLIC plait ${core} PRIVATE Threads::Threads)
target_link_options(plait_sundials PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(plait_sundials PROPERTIES C_VISIBILITY_PRESET hidden)

# The rarer kernels are compiled at run time. Sanitizers would take minutes over the loops.
add_library(plait::plait ALIAS plait)
plait_add_kernels(plait_sundials nvector.plait LOOP_OPTIONS -fno-sanitize=all
                  SIGNATURES linear_sum:f64 linear_combination:f64 scale_add_multi:f64 max_norm:f64
                             square_sum:f64)
