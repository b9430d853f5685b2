# libFuzzer targets, for the tree that `run` configures. They take only the sources that they need:
# no built-ins, so that nothing has to be generated, and no threads or GPU drivers.
set(src ${PROJECT_SOURCE_DIR}/src)
file(GLOB runtime CONFIGURE_DEPENDS ${src}/*.c ${src}/base/*.c ${src}/core/*.c ${src}/cpu/*.c
     ${src}/cpu/*/*.c)
list(FILTER runtime EXCLUDE REGEX "/(generated|flat|text)[.]c$")
file(CONFIGURE OUTPUT include/plait/kernels.h CONTENT "")

add_executable(fuzz_formula formula.c ${support}/number.c ${runtime})
target_compile_definitions(fuzz_formula PRIVATE PL_BUILD_BASELINE PL_ISA_BASELINE)
target_link_libraries(fuzz_formula PRIVATE plait_compiler m)
add_executable(fuzz_cache cache.c ${src}/gpu/cache.c ${src}/base/cache.c ${src}/base/text.c)

foreach(target fuzz_formula fuzz_cache)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include ${support} ${src}
                                               ${public_includes})
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
endforeach()
