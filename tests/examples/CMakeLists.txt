add_executable(test_matrix_market matrix_market.c)
target_include_directories(test_matrix_market PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(test_matrix_market PRIVATE example_sparse example_common test_support)
add_suite(examples.matrix_market cpu "" test_matrix_market)

set(run ${CMAKE_CURRENT_SOURCE_DIR}/run)
set(bin $<TARGET_FILE_DIR:plait-cg>)
function(add_group group argument label environment)
  add_suite(examples.${group}.${argument} ${label} "${environment}" ${run} ${group} ${argument}
            ${bin} ${CMAKE_CROSSCOMPILING_EMULATOR})
endfunction()

foreach(group cg bicgstab gmres refine gmres_files misuse)
  add_group(${group} cpu cpu "")
endforeach()
foreach(isa IN LISTS PLAIT_ISAS)
  if(NOT isa STREQUAL baseline)
    add_group(isa ${isa} cpu "")
  endif()
endforeach()
if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_group(threads 52 slow "")
foreach(group cg bicgstab gmres refine device)
  add_group(${group} opencl opencl "${opencl}")
endforeach()

