# plaitc, the code that it generates, libplait and the command line.

if(NOT PLAIT_ISAS)
  set(PLAIT_ISAS baseline)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND PLAIT_ISAS avx2 avx512)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    list(APPEND PLAIT_ISAS neon)
  endif()
endif()
list(PREPEND PLAIT_ISAS baseline)
list(REMOVE_DUPLICATES PLAIT_ISAS)

find_package(Threads REQUIRED)
find_package(OpenMP COMPONENTS C)
if(NOT OpenMP_C_FOUND)
  message(WARNING "The compiler has no OpenMP, so Plait will run on one thread.")
endif()

set(public_includes ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include)

function(plait_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PUBLIC ${public_includes} ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${name} PRIVATE -fvisibility=hidden -fno-semantic-interposition
                                         -fno-math-errno)
endfunction()

# The fixed parts of generated source are kept as files, and built in as strings.
file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src
     src/codegen/*/text/* src/cpu/simd/*.h)
list(APPEND embedded base/half.h base/inline.h codegen/cpu/interface.h ir/binned.h ir/functions.h
     ir/operands.h ir/pattern.h ir/state.h ../include/plait/view.h)
file(GLOB hashed CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src
     src/base/types.h src/ir/*.[ch] src/codegen/*.[ch] src/codegen/cpu/*.[ch])
set(depends ${embedded} ${hashed})
list(TRANSFORM depends PREPEND src/)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/embedded_files.c
  COMMAND ${CMAKE_COMMAND} -DOUT=${PROJECT_BINARY_DIR}/embedded_files.c
          -DPROCESSOR=${CMAKE_SYSTEM_PROCESSOR} "-DEMBEDDED=${embedded}" "-DHASHED=${hashed}"
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/src
  DEPENDS ${depends} cmake/embed.cmake
  COMMENT "Embedding the fixed parts of generated source"
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS src/lang/*.c src/ir/*.c src/codegen/*.c src/codegen/*/*.c
     src/base/text.c)
plait_objects(plait_compiler ${sources} ${PROJECT_BINARY_DIR}/embedded_files.c)

file(GLOB sources CONFIGURE_DEPENDS tools/plaitc/*.c)
add_executable(plaitc ${sources})
target_link_libraries(plaitc PRIVATE plait_compiler m)
if(NOT PLAIT_PLAITC)
  if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(FATAL_ERROR "A cross build needs -DPLAIT_PLAITC=<a plaitc built for this machine>.")
  endif()
  set(PLAIT_PLAITC plaitc)
endif()

if(NOT PLAIT_MANIFEST) # another one lacks flat entries, so only the demo's tree has one
  set(PLAIT_MANIFEST ${PROJECT_SOURCE_DIR}/kernels/manifest)
endif()
file(GLOB formulas CONFIGURE_DEPENDS kernels/*.plait)
set(loops loops0.c loops1.c loops2.c loops3.c)
list(TRANSFORM loops PREPEND ${PROJECT_BINARY_DIR}/kernels/)
if(PLAIT_FEW_LOOPS)
  set(few --few)
endif()
set(catalog ${PROJECT_BINARY_DIR}/kernels/catalog.c)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/include/plait/kernels.h ${catalog} ${loops}
         ${PROJECT_BINARY_DIR}/include/plait/kernels.hpp
         ${PROJECT_BINARY_DIR}/fortran/interfaces.inc ${PROJECT_BINARY_DIR}/fortran/entries.inc
         ${PROJECT_BINARY_DIR}/docs/catalog.md
  COMMAND ${PLAIT_PLAITC} ${few} ${PLAIT_MANIFEST} ${PROJECT_BINARY_DIR} ${formulas}
  DEPENDS ${PLAIT_PLAITC} ${PLAIT_MANIFEST} ${formulas}
  COMMENT "Compiling the formulas"
  VERBATIM)
add_custom_target(plait_generated DEPENDS ${catalog})
set(interpreter ${PROJECT_SOURCE_DIR}/src/cpu/interp/pass.isa.c)
# The generated functions of a kind share one signature, whether a formula needs all of it or not.
set_source_files_properties(${loops} PROPERTIES COMPILE_OPTIONS
                            "-Wno-unused-parameter;-Wno-unused-variable;-Wno-unused-function")
# A check is quicker as a branch than as a flag that is joined with the others.
set_property(SOURCE ${loops} ${catalog} src/core/run.c APPEND PROPERTY COMPILE_OPTIONS
             $<$<C_COMPILER_ID:GNU>:--param=logical-op-non-short-circuit=0>)
# Unoptimised, the inlined primitives would need megabytes of stack.
set_property(SOURCE ${loops} ${interpreter} APPEND PROPERTY COMPILE_OPTIONS
             $<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:-O2>)
# A part of this file runs before any constructor.
set_property(SOURCE src/cpu/affinity.c PROPERTY COMPILE_OPTIONS -fno-sanitize=all -fno-stack-protector)
if(PLAIT_SANITIZE)
  # Checks inline would triple the time to compile this unrolled code. ASan still sees each access.
  set_property(SOURCE ${loops} ${catalog} ${interpreter} APPEND PROPERTY COMPILE_OPTIONS -O1 -w
               -fno-sanitize=null,alignment,object-size,pointer-overflow
               -fno-sanitize-address-use-after-scope
               $<$<C_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.c src/base/*.c src/core/*.c src/ranks/*.c src/cpu/*.c
     src/cpu/*/*.c src/gpu/*.c src/gpu/*/*.c)
set(isa_sources ${sources})
list(FILTER isa_sources INCLUDE REGEX "[.]isa[.]c$")
list(FILTER sources EXCLUDE REGEX "([.]isa|/text)[.]c$")
plait_objects(plait_runtime ${sources} ${catalog})
add_dependencies(plait_runtime plait_generated)
set(objects $<TARGET_OBJECTS:plait_compiler> $<TARGET_OBJECTS:plait_runtime>)
set(libraries m Threads::Threads ${CMAKE_DL_LIBS})
if(OpenMP_C_FOUND)
  target_link_libraries(plait_runtime PRIVATE OpenMP::OpenMP_C)
  list(APPEND libraries ${OpenMP_C_LIBRARIES})
endif()

foreach(isa ${PLAIT_ISAS})
  if(NOT isa MATCHES "^(baseline|neon|avx2|avx512)$")
    message(FATAL_ERROR "PLAIT_ISAS names '${isa}', not avx512, avx2, neon or baseline.")
  endif()
  string(TOUPPER ${isa} ISA)
  plait_objects(plait_${isa} ${loops} ${isa_sources})
  add_dependencies(plait_${isa} plait_generated)
  plait_target_isa(plait_${isa} ${isa})
  target_compile_definitions(plait_runtime PRIVATE PL_BUILD_${ISA})
  list(APPEND objects $<TARGET_OBJECTS:plait_${isa}>)
endforeach()
# Beside a better ISA, the baseline serves only CPUs from before 2013. It is not worth a minute of
# build time, so what the manifest lists under [loops] is compiled at run time there.
if(NOT PLAIT_ISAS STREQUAL baseline)
  target_compile_definitions(plait_baseline PRIVATE PL_FLAT_ONLY)
  target_compile_definitions(plait_runtime PRIVATE PL_FLAT_ONLY)
  target_compile_options(plait_baseline PRIVATE -O1)
endif()

add_library(plait SHARED ${objects})
target_include_directories(plait PUBLIC ${public_includes})
target_link_libraries(plait PRIVATE ${libraries})
# OpenMP's idle threads outlive a dlclose, and would return into unmapped code.
target_link_options(plait PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
set_target_properties(plait PROPERTIES PLAIT_ISAS "${PLAIT_ISAS}" PLAIT_PLAITC ${PLAIT_PLAITC})

add_library(plait_static STATIC ${objects})
target_include_directories(plait_static PUBLIC ${public_includes})
if(PLAIT_BUILD_PROGRAMS) # they and the tests look inside
  target_include_directories(plait_static PUBLIC ${PROJECT_SOURCE_DIR}/src)
endif()
target_link_libraries(plait_static PUBLIC ${libraries})
set_target_properties(plait_static PROPERTIES OUTPUT_NAME plait)

if(NOT PLAIT_BUILD_PROGRAMS)
  return()
endif()

add_subdirectory(bench/shared)
file(GLOB sources CONFIGURE_DEPENDS tools/plait/*.c)
add_executable(plait_cli ${sources} tools/plaitc/files.c)
target_link_libraries(plait_cli PRIVATE bench_shared plait_static)
set_target_properties(plait_cli PROPERTIES OUTPUT_NAME plait)
