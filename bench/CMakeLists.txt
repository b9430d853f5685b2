add_executable(plait-bench
    cblas.c cblas_load.c cell.c check.c clblast.c contender.c figures.c gpu_blas.c job.c limit.c
    main.c measure.c native.c plain.c plans.c plot.c report.c sites.c summary.c vendors.c worker.c)
target_link_libraries(plait-bench PRIVATE bench_shared plait ${CMAKE_DL_LIBS})
# `--base` puts another build's libplait in place of this one, and it may lack newer functions.
target_link_options(plait-bench PRIVATE LINKER:-z,lazy)

# It is loaded at run time, as the peers are.
if(TARGET plait_blas)
    add_dependencies(plait-bench plait_blas)
endif()

function(add_plain_loops isa)
    foreach(real float double)
        set(name loop_${isa}_${real})
        add_library(${name} OBJECT loops.c)
        target_compile_definitions(${name} PRIVATE PLAIN_LOOP=${name} REAL=${real})
        target_compile_options(${name} PRIVATE -O3 -ffp-contract=fast ${ARGN})
        target_link_libraries(${name} PRIVATE bench_shared)
        add_dependencies(${name} plait_generated)
        target_link_libraries(plait-bench PRIVATE ${name})
    endforeach()
endfunction()

include(CheckCCompilerFlag)
check_c_compiler_flag(-march=native PLAIT_HAS_MARCH_NATIVE)
add_plain_loops(native $<$<BOOL:${PLAIT_HAS_MARCH_NATIVE}>:-march=native>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_plain_loops(avx2 $<$<BOOL:${PLAIT_HAS_MARCH_NATIVE}>:-march=native> -mno-avx512f)
endif()

if(TARGET plait_sundials)
    find_package(SUNDIALS CONFIG QUIET)
endif()
if(TARGET plait_sundials AND TARGET SUNDIALS::cvode AND TARGET SUNDIALS::arkode)
    add_executable(plait-bench-heat heat.c)
    target_compile_options(plait-bench-heat PRIVATE -O3
                           $<$<BOOL:${PLAIT_HAS_MARCH_NATIVE}>:-march=native>)
    target_link_libraries(plait-bench-heat PRIVATE plait_sundials SUNDIALS::cvode SUNDIALS::arkode m)
endif()
