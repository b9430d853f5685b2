# For Open MPI: shared memory only; more ranks than cores, which yield when idle; root, as in CI.
# hwloc would load every OpenCL driver into every rank. MPI libraries keep memory until they exit.
set(mpi_environment
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
    OMPI_MCA_osc=sm OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=lo
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    HWLOC_COMPONENTS=-opencl,-gl ASAN_OPTIONS=detect_leaks=0)

# add_mpi_test(NAME RANKS "VARIABLE=VALUE;..." TARGET ARGUMENT...) runs a program on ranks of this
# machine, or reports a skip where there is no MPI.
function(add_mpi_test name ranks environment target)
  if(NOT TARGET plait_mpi OR NOT TARGET ${target} OR NOT MPIEXEC_EXECUTABLE)
    add_suite(${name} mpi "" ${support}/skipped "${target} needs MPI")
    return()
  endif()
  add_suite(${name} mpi "${mpi_environment};${environment}" ${MPIEXEC_EXECUTABLE}
            ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${target}> ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()
