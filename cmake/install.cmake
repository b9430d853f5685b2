# The names plait::NAME, what `cmake --install` installs, and the packages.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/plait)
set(built_headers ${PROJECT_BINARY_DIR}/include)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/plait)
set(pc_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The .pc files find the prefix from their own place, so an installed tree can be moved.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(private_libraries m pthread ${CMAKE_DL_LIBS} ${OpenMP_C_LIB_NAMES})
list(TRANSFORM private_libraries PREPEND -l)
list(JOIN private_libraries " " private_libraries)

# Publishes a library, if it is built, as plait::NAME and NAME.pc. Its headers are in `folder` of
# the include folder: a drop-in's have one of their own, so that they hide the original's only from
# those who link it. A target with no file of its own names, last, the library that it stands for.
function(publish target folder requires description)
  if(NOT TARGET ${target})
    return()
  endif()
  string(REPLACE plait_ "" name ${target})
  if(NOT TARGET plait::${name})
    add_library(plait::${name} ALIAS ${target})
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set(library ${ARGN})
  if(NOT library)
    set(library ${target})
    set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON
                          VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  endif()
  if(NOT PLAIT_INSTALL)
    return()
  endif()
  get_property(includes TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES
               "$<BUILD_INTERFACE:${includes}>")
  install(TARGETS ${target} EXPORT plait INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}${folder})
  if(description)
    string(REPLACE _ - package ${target})
    configure_file(cmake/plait.pc.in pkgconfig/${package}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/${package}.pc DESTINATION ${pc_folder})
  endif()
endfunction()

publish(plait "" "" "${PROJECT_DESCRIPTION}")
publish(plait_static "" "" "")
publish(plait_fortran /plait/fortran plait "Plait's Fortran module")
publish(plait_mpi "" plait "Plait's reductions across MPI ranks")
publish(plait_mpi_fortran /plait/fortran "plait-fortran plait-mpi" "Plait's Fortran module for MPI")
publish(plait_sundials "" plait "A vector for SUNDIALS on Plait")
publish(plait_blas "" "" "BLAS and CBLAS Level 1 on Plait")
publish(plait_rocblas /plait/rocm "" "rocBLAS Level 1 on Plait")
publish(plait_hip /plait/rocm plait-rocblas "HIP's memory and stream calls, for plait-rocblas")
publish(plait_hipfort /plait/rocm plait-hip "hipfort's modules, for plait-rocblas")
publish(plait_rocblas_amd /plait/amd "" "rocBLAS Level 1 on Plait, with ROCm's runtime" plait_rocblas)
publish(plait_hipfort_amd /plait/amd plait-rocblas-amd "hipfort's modules, with ROCm's runtime")
publish(plait_iclblas /plait/iclblas "" "iclBLAS Level 1 on Plait")
publish(plait_neko "" "" "Neko's device math on Plait")
if(NOT PLAIT_INSTALL)
  return()
endif()

install(TARGETS plaitc EXPORT plait)
if(TARGET plait-dropins) # a cross build looks for it beside plaitc
  install(TARGETS plait-dropins)
endif()
if(TARGET plait_cli)
  install(TARGETS plait_cli)
endif()

install(DIRECTORY include/plait/ ${built_headers}/plait/ DESTINATION ${headers})
if(PLAIT_BUILD_DROP_INS)
  install(DIRECTORY ${built_headers}/rocm ${built_headers}/amd ${built_headers}/iclblas
          DESTINATION ${headers})
endif()
install(FILES ${built_headers}/plait.mod ${built_headers}/plait_mpi.mod
        DESTINATION ${headers}/fortran OPTIONAL)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs ${PROJECT_BINARY_DIR}/docs TYPE DOC)

configure_package_config_file(cmake/plait-config.cmake.in package/plait-config.cmake
                              INSTALL_DESTINATION ${cmake_folder})
write_basic_package_version_file(package/plait-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT plait NAMESPACE plait:: FILE plait-targets.cmake DESTINATION ${cmake_folder})
install(FILES cmake/kernels.cmake ${PROJECT_BINARY_DIR}/package/plait-config.cmake
              ${PROJECT_BINARY_DIR}/package/plait-config-version.cmake DESTINATION ${cmake_folder})

if(top_level)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
  set(CPACK_PACKAGE_CONTACT "The Plait developers")
  set(CPACK_PACKAGE_DESCRIPTION "Each kernel is one formula, for CPUs, OpenCL, CUDA and HIP.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
