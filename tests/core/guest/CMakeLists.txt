add_executable(test_quota quota.c)
target_link_libraries(test_quota PRIVATE test_support plait_static)
add_suite(guest.quota cpu "" test_quota)

# An emulated CPU that lacks one feature must not get an ISA whose flags name it.
find_program(PLAIT_QEMU_X86_64 qemu-x86_64)
if(avx2 IN_LIST PLAIT_ISAS AND NOT PLAIT_SANITIZE)
  add_suite(guest.features cpu "" ${CMAKE_CURRENT_SOURCE_DIR}/features "${PLAIT_QEMU_X86_64}"
            $<TARGET_FILE:test_formula> ${PROJECT_SOURCE_DIR})
endif()

if(NOT OpenMP_C_FOUND)
  add_suite(guest.threads cpu "" ${support}/skipped "the compiler has no OpenMP")
  return()
endif()

add_executable(test_plain_host plain_host.c)
target_link_libraries(test_plain_host PRIVATE test_support plait_blas plait Threads::Threads)
add_executable(test_openmp_host openmp_host.c)
add_dependencies(test_openmp_host plait_blas)
target_include_directories(test_openmp_host PRIVATE ${public_includes})
target_link_libraries(test_openmp_host PRIVATE test_support OpenMP::OpenMP_C ${CMAKE_DL_LIBS})

# The counts of whoever runs the tests are set aside.
set(no_counts PLAIT_THREADS= OPENBLAS_NUM_THREADS= MKL_NUM_THREADS= BLIS_NUM_THREADS=)
list(APPEND common_environment ${no_counts})
set(eight OMP_NUM_THREADS=8)
set(blas $<TARGET_FILE:plait_blas>)
add_suite(guest.team cpu ${eight} test_openmp_host team ${blas})
add_suite(guest.team.limited cpu "${eight};PLAIT_THREADS=2" test_openmp_host team ${blas})
add_suite(guest.team.bound cpu "${eight};OMP_PROC_BIND=true" test_openmp_host team ${blas})
# LLVM's runtime would itself overwrite the workers' modes and flags.
add_suite(guest.flags cpu "OMP_NUM_THREADS=4;KMP_INHERIT_FP_CONTROL=false" test_openmp_host flags
          ${blas})
add_suite(guest.unpinned.bind cpu "${eight};OMP_PROC_BIND=true" test_plain_host unpinned)
add_suite(guest.unpinned.places cpu "${eight};OMP_PLACES=threads(1)" test_plain_host unpinned)
if(CMAKE_CROSSCOMPILING) # an emulator has threads and address space of its own
  return()
endif()

add_executable(test_limit limit.c)
target_link_libraries(test_limit PRIVATE test_support plait_static OpenMP::OpenMP_C)
add_suite(guest.limit cpu "" env -u OMP_NUM_THREADS $<TARGET_FILE:test_limit> 3)
add_suite(guest.limit.openmp cpu ${eight} test_limit 8)
add_suite(guest.limit.own cpu PLAIT_THREADS=5 test_limit 5)

add_suite(guest.forked cpu ${eight} test_openmp_host forked ${blas})
add_suite(guest.count cpu ${eight} test_plain_host count 8 8)
foreach(library OPENBLAS MKL BLIS)
  add_suite(guest.count.${library} cpu "${eight};${library}_NUM_THREADS=3" test_plain_host count 3 8)
endforeach()
add_suite(guest.count.least cpu "${eight};OPENBLAS_NUM_THREADS=4;MKL_NUM_THREADS=1;BLIS_NUM_THREADS=0"
          test_plain_host count 1 8)
add_suite(guest.count.own cpu "MKL_NUM_THREADS=1;PLAIT_THREADS=5" test_plain_host count 5 5)
if(NOT PLAIT_SANITIZE) # a sanitizer maps memory as it goes
  add_suite(guest.no_room cpu ${eight} test_plain_host room 1)
  add_suite(guest.no_room.grow cpu ${eight} test_plain_host grow 1)
  add_suite(guest.no_room.stacks cpu "${eight};OMP_STACKSIZE=60M" test_plain_host room 200)
endif()
