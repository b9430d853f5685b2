set(PLAIT_LAPACK_TESTS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/lapack
    CACHE PATH "The folder of LAPACK's test programs and their inputs")
set(PLAIT_SCIPY_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python whose SciPy uses the system's BLAS")

set(run ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:plait_blas>)
if(PLAIT_SANITIZE OR CMAKE_CROSSCOMPILING)
  add_suite(preload slow "" ${support}/skipped
            "this build cannot be preloaded into the system's programs")
  return()
endif()

# The linear-equation tests: each precision, then the mixed ones.
foreach(types s d c z ds zc)
  add_suite(preload.lapack.${types} slow "" ${run} lapack ${PLAIT_LAPACK_TESTS}/xlintst${types}
            ${PLAIT_LAPACK_TESTS}/${types}test.in)
endforeach()
add_suite(preload.scipy slow "" ${run} scipy ${PLAIT_SCIPY_PYTHON})
