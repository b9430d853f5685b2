# A cross build would find this machine's MPI.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(MPI COMPONENTS C)
endif()
if(NOT MPI_C_FOUND)
  message(STATUS "No MPI was found, so libplait_mpi is not built.")
  return()
endif()
set_target_properties(MPI::MPI_C PROPERTIES IMPORTED_GLOBAL ON)

add_library(plait_mpi SHARED mpi.c)
target_link_libraries(plait_mpi PUBLIC plait MPI::MPI_C PRIVATE Threads::Threads)
set_target_properties(plait_mpi PROPERTIES C_VISIBILITY_PRESET hidden VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR})

if(TARGET plait_fortran)
  enable_language(Fortran)
  add_library(plait_mpi_fortran SHARED ${PROJECT_SOURCE_DIR}/bindings/fortran/plait_mpi.f90)
  target_link_libraries(plait_mpi_fortran PUBLIC plait_fortran plait_mpi)
  set_target_properties(plait_mpi_fortran PROPERTIES
                        Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
endif()
