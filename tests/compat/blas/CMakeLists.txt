find_package(Threads REQUIRED)

# One program for each spelling of the symbols.
function(blas_interface name fortran bits suffix)
    add_executable(${name} main.c examples.c loops.c)
    target_compile_definitions(${name} PRIVATE FORTRAN=${fortran} BITS=${bits} SUFFIX=${suffix})
    target_link_libraries(${name} PRIVATE plait_blas plait test_support)
    set(programs ${programs} $<TARGET_FILE:${name}> PARENT_SCOPE)
    foreach(isa IN LISTS PLAIT_ISAS)
        add_test(NAME ${name}_${isa} COMMAND ${name})
        set_tests_properties(${name}_${isa} PROPERTIES ENVIRONMENT PLAIT_ISA=${isa})
    endforeach()
endfunction()

blas_interface(blas_cblas 0 32 "")
blas_interface(blas_cblas_64 0 64 _64)
blas_interface(blas_cblas_64_openblas 0 64 64_)
blas_interface(blas_fortran 1 32 _)
blas_interface(blas_fortran_64 1 64 _64_)
blas_interface(blas_fortran_64_mkl 1 64 _64)

set(library $<TARGET_FILE:plait_blas>)
add_test(NAME blas_exports
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports ${CMAKE_NM} ${library} ${programs})

add_executable(blas_process process.c)
add_dependencies(blas_process plait_blas)
target_include_directories(blas_process PRIVATE ${PROJECT_BINARY_DIR}/include)
target_link_libraries(blas_process PRIVATE test_support Threads::Threads ${CMAKE_DL_LIBS})
add_test(NAME blas_process COMMAND blas_process ${library})
set_tests_properties(blas_process PROPERTIES ENVIRONMENT PLAIT_THREADS=8)

set(PLAIT_NETLIB_TESTS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas
    CACHE PATH "The folder of Netlib's BLAS test programs")
if(PLAIT_SANITIZE)
    set(skip "a sanitized library cannot be preloaded into a plain program")
elseif(CMAKE_CROSSCOMPILING)
    set(skip "Netlib's programs are not run in a cross build")
endif()
foreach(program xblat1s xblat1d xblat1c xblat1z xscblat1 xdcblat1 xccblat1 xzcblat1)
    add_test(NAME blas_netlib_${program} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/netlib ${library}
             ${PLAIT_NETLIB_TESTS}/${program} ${skip})
endforeach()

add_executable(blas_large large.c)
target_link_libraries(blas_large PRIVATE plait_blas test_support)
add_test(NAME blas_large COMMAND blas_large)

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES LABELS cpu SKIP_RETURN_CODE 77)
set_tests_properties(blas_large PROPERTIES LABELS slow)
