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

file(GLOB sources CONFIGURE_DEPENDS src/lang/*.c src/ir/*.c src/codegen/*.c src/codegen/*/*.c
     src/base/text.c)
plait_objects(plait_compiler ${sources})

# The fixed parts of a GPU kernel are kept as source files, and built in as strings.
set(strings "/* Generated from src/emit. */\n")
foreach(path codegen/gpu/text/prelude.cl codegen/gpu/text/bins.cl codegen/gpu/text/state.cl
             codegen/gpu/text/kernel.cl ir/binned.h)
  get_filename_component(name ${path} NAME_WE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${path})
  file(READ src/${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  string(APPEND strings "static const char gpu_${name}[] = {${bytes} 0};\n")
endforeach()
file(CONFIGURE OUTPUT emit/gpu_text.h CONTENT "${strings}")
target_include_directories(plait_compiler PRIVATE ${PROJECT_BINARY_DIR}/emit)

# A user's compiled loops need these folders' headers, and fit only a library with the same stamp.
set(private_folders src/base src/core src/cpu src/lang src/ir)
list(TRANSFORM private_folders APPEND /*.h OUTPUT_VARIABLE patterns)
file(GLOB stamped CONFIGURE_DEPENDS ${patterns} src/ir/*.c src/codegen/cpu/*)
set(stamp ${PROJECT_BINARY_DIR}/include/plait/private/stamp.h)
add_custom_command(
  OUTPUT ${stamp}
  COMMAND ${CMAKE_COMMAND} -DOUT=${stamp} "-DFILES=${stamped}"
          -P ${PROJECT_SOURCE_DIR}/cmake/stamp.cmake
  DEPENDS ${stamped} cmake/stamp.cmake
  COMMENT "Stamping the private headers"
  VERBATIM)
add_custom_target(plait_stamp DEPENDS ${stamp})

set(sources entries.c files.c fortran.c header.c main.c page.c read.c shortcuts.c tables.c)
list(TRANSFORM sources PREPEND tools/plaitc/)
add_executable(plaitc ${sources})
add_dependencies(plaitc plait_stamp)
target_link_libraries(plaitc PRIVATE plait_compiler m)
if(NOT PLAIT_PLAITC)
  if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(FATAL_ERROR "A cross build needs -DPLAIT_PLAITC=<a plaitc built for this machine>.")
  endif()
  set(PLAIT_PLAITC plaitc)
endif()

file(GLOB formulas CONFIGURE_DEPENDS kernels/*.plait)
set(manifest ${PROJECT_SOURCE_DIR}/kernels/manifest)
set(loops loops0.c loops1.c loops2.c loops3.c)
list(TRANSFORM loops PREPEND ${PROJECT_BINARY_DIR}/kernels/)
if(PLAIT_FEW_LOOPS)
  set(few --few)
endif()
set(catalog ${PROJECT_BINARY_DIR}/kernels/catalog.c)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/include/plait/kernels.h ${catalog} ${loops}
         ${PROJECT_BINARY_DIR}/fortran/interfaces.inc ${PROJECT_BINARY_DIR}/fortran/entries.inc
         ${PROJECT_BINARY_DIR}/docs/catalog.md
  COMMAND ${PLAIT_PLAITC} ${few} ${manifest} ${PROJECT_BINARY_DIR} ${formulas}
  DEPENDS ${PLAIT_PLAITC} ${manifest} ${formulas}
  COMMENT "Compiling the formulas"
  VERBATIM)
add_custom_target(plait_generated DEPENDS ${catalog})
add_dependencies(plait_generated plait_stamp)
# The generated functions of a kind share one signature, whether a formula needs all of it or not.
set_source_files_properties(${loops} PROPERTIES COMPILE_OPTIONS
                            "-Wno-unused-parameter;-Wno-unused-variable;-Wno-unused-function")
# A check is quicker as a branch than as a flag that is joined with the others.
set_property(SOURCE ${loops} ${catalog} APPEND PROPERTY COMPILE_OPTIONS
             $<$<C_COMPILER_ID:GNU>:--param=logical-op-non-short-circuit=0>)
if(PLAIT_SANITIZE)
  # Checks inline would triple the time to compile this unrolled code. ASan still sees each access.
  set_property(SOURCE ${loops} ${catalog} src/cpu/tile_run.c APPEND PROPERTY COMPILE_OPTIONS -O1 -w
               -fno-sanitize=null,alignment,object-size,pointer-overflow
               -fno-sanitize-address-use-after-scope
               $<$<C_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
endif()

file(GLOB sources CONFIGURE_DEPENDS src/base/*.c src/core/*.c src/ranks/*.c src/cpu/*.c
     src/gpu/*.c src/gpu/*/*.c)
list(FILTER sources EXCLUDE REGEX "(_run|[.]isa|/text)[.]c$")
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
  plait_objects(plait_${isa} ${loops} src/cpu/scan.isa.c src/cpu/tile_run.c)
  add_dependencies(plait_${isa} plait_generated)
  plait_target_isa(plait_${isa} ${isa})
  target_compile_definitions(plait_runtime PRIVATE PL_BUILD_${ISA})
  list(APPEND objects $<TARGET_OBJECTS:plait_${isa}>)
endforeach()
# Beside a better ISA, the baseline serves only CPUs from before 2013. It is not worth a minute of
# build time, so the tile evaluator runs what the manifest lists under [loops].
if(NOT PLAIT_ISAS STREQUAL baseline)
  target_compile_definitions(plait_baseline PRIVATE PL_FLAT_ONLY)
  target_compile_options(plait_baseline PRIVATE -O1)
endif()

add_library(plait SHARED ${objects})
target_include_directories(plait PUBLIC ${public_includes})
target_link_libraries(plait PRIVATE ${libraries})
# OpenMP's idle threads outlive a dlclose, and would return into unmapped code.
target_link_options(plait PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
set_target_properties(plait PROPERTIES PLAIT_ISAS "${PLAIT_ISAS}" PLAIT_PLAITC ${PLAIT_PLAITC}
                      PLAIT_PRIVATE_HEADERS ${PROJECT_SOURCE_DIR}/src)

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
add_executable(plait_cli tools/plait/main.c tools/plait/bench.c tools/plait/check.c
                         tools/plait/explain.c tools/plait/info.c tools/plaitc/files.c)
target_link_libraries(plait_cli PRIVATE bench_shared plait_static)
set_target_properties(plait_cli PROPERTIES OUTPUT_NAME plait)
