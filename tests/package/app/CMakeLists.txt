# A project that uses Plait: the installed one, or with PLAIT_URL one from git.
cmake_minimum_required(VERSION 3.18)
project(app C)
if(WITH_FORTRAN)
  enable_language(Fortran)
endif()

# Plait's loops must not take these up, nor may Plait change them.
set(CMAKE_C_FLAGS "-Wall -Wextra -Wpedantic -ffast-math")
if(PLAIT_URL)
  include(FetchContent)
  FetchContent_Declare(plait GIT_REPOSITORY ${PLAIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(plait)
else()
  find_package(plait 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

file(GLOB sources cg/*.c)
add_executable(cg ${sources})
target_link_libraries(cg plait::plait m)

add_executable(own own.c)
plait_add_kernels(own own.plait)

add_library(own_static STATIC own.c)
plait_add_kernels(own_static own.plait STATIC SIGNATURES f64)
file(GENERATE OUTPUT empty.c CONTENT "extern int main(void);\n")
add_executable(own_alone ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
target_link_libraries(own_alone own_static)

if(WITH_FORTRAN)
  add_executable(own_fortran own.f90)
  plait_add_kernels(own_fortran own.plait FORTRAN SIGNATURES f64)
endif()

# Each drop-in's header and library, as the program of its page uses them.
foreach(name ${COMPONENTS})
  file(GLOB source drop_ins/${name}.*)
  if(source)
    add_executable(uses_${name} ${source})
    target_link_libraries(uses_${name} plait::${name})
  endif()
endforeach()
if(TARGET uses_sundials)
  target_link_libraries(uses_sundials SUNDIALS::cvode)
endif()
