find_package(OpenCL QUIET)
if(CMAKE_CROSSCOMPILING OR NOT OpenCL_FOUND OR NOT CMAKE_Fortran_COMPILER)
  add_suite(neko opencl "" ${support}/skipped
            "it needs a native build with OpenCL's headers and a Fortran compiler")
  return()
endif()
enable_language(Fortran)

add_library(neko_host OBJECT host.c)
target_link_libraries(neko_host PUBLIC OpenCL::OpenCL test_support)

# Each precision and ABI is tested, whichever the build gives to its users.
function(add_math_program name real old_abi)
  set(library plait_neko)
  if(NOT real STREQUAL PLAIT_NEKO_REAL OR old_abi OR PLAIT_NEKO_OLD_ABI)
    set(library plait_neko_${name})
    add_neko_library(${library} ${real} ${old_abi})
    set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  endif()
  add_executable(neko_math_${name} math.c)
  target_compile_definitions(neko_math_${name} PRIVATE REAL=${real} OLD_ABI=${old_abi})
  target_link_libraries(neko_math_${name} PRIVATE ${library} neko_host)
  add_suite(neko.math.${name} long "${opencl}" neko_math_${name})
  set(library ${library} PARENT_SCOPE)
endfunction()

foreach(real double float)
  add_math_program(${real} ${real} 0)
  add_executable(neko_${real} mathops.F90)
  target_compile_definitions(neko_${real} PRIVATE REAL_KIND=c_${real})
  target_compile_options(neko_${real} PRIVATE -Wno-compare-reals)
  target_link_libraries(neko_${real} PRIVATE ${library} neko_host)
  set_target_properties(neko_${real} PROPERTIES Fortran_MODULE_DIRECTORY ${real})
  add_suite(neko.${real} opencl "${opencl}" neko_${real})
  if(real STREQUAL double)
    add_example(neko_example compat/neko.md c c)
    target_link_libraries(neko_example PRIVATE ${library} OpenCL::OpenCL)
  endif()
endforeach()
set_property(TEST neko.float APPEND PROPERTY LABELS slow)
add_math_program(old double 1)

# Each built-in costs a compile, so these take the entries that share a few.
add_suite(neko.math.sample opencl "${opencl}" neko_math_double
          rzero rone cfill add2 sub2 add3 sub3 add2s1 add2s2 add3s2 addcol3 subcol3 addcol3s2
          addsqr2s2 glsc3 glsc3_many masked_gather_copy masked_gather_copy_aligned
          cwrap face_masked_gather_copy)
add_suite(neko.math.old.sample opencl "${opencl}" neko_math_old rzero add2s2 glsc3)
set_tests_properties(neko.math.old.sample PROPERTIES DEPENDS neko.math.sample)

if(NOT PLAIT_SANITIZE) # the script compiles without its runtime
  add_suite(neko.link cpu "" ${CMAKE_CURRENT_SOURCE_DIR}/link ${CMAKE_C_COMPILER}
            ${PROJECT_BINARY_DIR}/bin/plait-neko-prepare $<TARGET_FILE:plait_neko>)
endif()

add_suite(neko.example opencl "${opencl}" neko_example)
set_tests_properties(neko.example PROPERTIES PASS_REGULAR_EXPRESSION "^-1 -2 -3 -4\n$"
                                             SKIP_REGULAR_EXPRESSION "no OpenCL device")
add_suite(neko.failure opencl "${opencl}" ${CMAKE_CURRENT_SOURCE_DIR}/failure
          $<TARGET_FILE:neko_double> $<TARGET_FILE:neko_math_double>)
