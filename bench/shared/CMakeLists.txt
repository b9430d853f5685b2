# What plait-bench and `plait bench` have in common.
add_library(bench_shared STATIC stream.c values.c workload.c)
target_include_directories(bench_shared PUBLIC . $<TARGET_PROPERTY:plait,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(bench_shared PUBLIC m $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)
add_dependencies(bench_shared plait_generated)
set_target_properties(bench_shared PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
if(NOT TARGET OpenMP::OpenMP_C)
    target_compile_options(bench_shared PUBLIC -Wno-unknown-pragmas)
endif()

# The limit uses the widest vectors that the CPU has, whichever ISAs Plait was built for.
# Sanitizers would take long to compile its unrolled loops.
function(add_stream_loop isa)
    add_library(stream_${isa} OBJECT stream_loop.c)
    target_compile_definitions(stream_${isa} PRIVATE STREAM_LOOP=stream_${isa})
    target_compile_options(stream_${isa} PRIVATE -O2 -fno-sanitize=all ${ARGN})
    target_sources(bench_shared PRIVATE $<TARGET_OBJECTS:stream_${isa}>)
endfunction()

add_stream_loop(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_stream_loop(avx2 -mavx2)
    add_stream_loop(avx512 -mavx512f)
endif()
