add_executable(plait-bench
    cblas.c cell.c check.c clblast.c contender.c cublas.c job.c main.c measure.c native.c plot.c
    report.c stream.c summary.c worker.c)
target_link_libraries(plait-bench PRIVATE plait m ${CMAKE_DL_LIBS})

find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
    target_link_libraries(plait-bench PRIVATE OpenMP::OpenMP_C)
endif()

# It is loaded at run time, as the peers are.
if(TARGET plait_blas)
    add_dependencies(plait-bench plait_blas)
endif()

# The limit uses the widest vectors that the CPU has, whichever ISAs Plait was built for.
function(add_stream_loop isa)
    add_library(stream_${isa} OBJECT stream_loop.c)
    target_compile_definitions(stream_${isa} PRIVATE STREAM_LOOP=stream_${isa})
    target_compile_options(stream_${isa} PRIVATE -O2 ${ARGN})
    target_link_libraries(plait-bench PRIVATE stream_${isa})
endfunction()

add_stream_loop(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_stream_loop(avx2 -mavx2)
    add_stream_loop(avx512 -mavx512f)
endif()
