# A cross build would find this machine's compiler, unless its toolchain names one.
if(NOT CMAKE_CROSSCOMPILING)
  include(CheckLanguage)
  check_language(Fortran)
endif()
if(NOT CMAKE_Fortran_COMPILER)
  message(STATUS "No Fortran compiler was found, so `use plait` is not built.")
  return()
endif()
enable_language(Fortran)

# The layout of a descriptor is the Fortran compiler's, whichever compiler builds the C.
find_file(PLAIT_FORTRAN_BINDING ISO_Fortran_binding.h NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          PATHS ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES} PATH_SUFFIXES include)
if(NOT PLAIT_FORTRAN_BINDING OR NOT CMAKE_Fortran_COMPILER_ID STREQUAL GNU
   OR CMAKE_Fortran_COMPILER_VERSION VERSION_LESS 12)
  message(STATUS "`use plait` needs gfortran 12 or later, so it is not built.")
  return()
endif()
configure_file(${PLAIT_FORTRAN_BINDING} binding/ISO_Fortran_binding.h COPYONLY)

add_library(plait_fortran SHARED arrays.c messages.c plait.f90)
add_dependencies(plait_fortran plait_generated)
target_include_directories(plait_fortran PRIVATE ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(plait_fortran SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/binding)
target_link_libraries(plait_fortran PUBLIC plait)
set_source_files_properties(plait.f90 PROPERTIES OBJECT_DEPENDS
                            ${CMAKE_CURRENT_BINARY_DIR}/interfaces.inc)
set_target_properties(plait_fortran PROPERTIES C_VISIBILITY_PRESET hidden
                      Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
