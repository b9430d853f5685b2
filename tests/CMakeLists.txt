add_library(test_support STATIC support/check.c)
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC m)

foreach(folder blas cli gpu)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
