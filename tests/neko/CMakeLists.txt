find_package(OpenCL QUIET)
if(CMAKE_CROSSCOMPILING OR NOT OpenCL_FOUND OR NOT CMAKE_Fortran_COMPILER)
  add_suite(neko opencl "" ${PROJECT_SOURCE_DIR}/tests/gpu/skipped
            "it needs a native build with OpenCL's headers and a Fortran compiler")
  return()
endif()
enable_language(Fortran)
include(../support/example.cmake)

add_library(neko_host OBJECT host.c)
target_link_libraries(neko_host PUBLIC OpenCL::OpenCL test_support)

# Both precisions are tested, whichever the build gives to its users.
foreach(real double float)
  set(library plait_neko)
  if(NOT real STREQUAL PLAIT_NEKO_REAL)
    set(library plait_neko_${real})
    add_neko_library(${library} ${real})
    set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  endif()
  add_executable(neko_${real} mathops.F90)
  target_compile_definitions(neko_${real} PRIVATE REAL_KIND=c_${real})
  target_compile_options(neko_${real} PRIVATE -Wno-compare-reals)
  target_link_libraries(neko_${real} PRIVATE ${library} neko_host)
  set_target_properties(neko_${real} PROPERTIES Fortran_MODULE_DIRECTORY ${real})
  add_suite(neko.${real} opencl "${opencl}" neko_${real})
  if(real STREQUAL double)
    add_example(neko_example neko.md c c)
    target_link_libraries(neko_example PRIVATE ${library} OpenCL::OpenCL)
  endif()
endforeach()
set_property(TEST neko.float APPEND PROPERTY LABELS slow)

add_suite(neko.example opencl "${opencl}" neko_example)
set_tests_properties(neko.example PROPERTIES PASS_REGULAR_EXPRESSION "^-1 -2 -3 -4\n$"
                                             SKIP_REGULAR_EXPRESSION "no OpenCL device")
add_suite(neko.failure opencl "${opencl}" ${CMAKE_CURRENT_SOURCE_DIR}/failure
          $<TARGET_FILE:neko_double>)
