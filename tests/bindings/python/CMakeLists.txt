# The package as the build tree has it. Its module has the stable ABI, so any Python may load it.
include(../../ranks/mpi.cmake)
set(PLAIT_TEST_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with NumPy, pytest and Hypothesis")
set(here ${CMAKE_CURRENT_SOURCE_DIR})

if(NOT TARGET plait_python)
  add_suite(python python "" ${support}/skipped "the Python package is not part of this build")
  return()
endif()
set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)
set(run ${here}/run ${PLAIT_TEST_PYTHON} numpy,pytest,hypothesis)
set(pytest -m pytest --quiet -rs -p no:cacheprovider)

add_suite(python python "${environment}" ${run} ${PLAIT_TEST_PYTHON} ${pytest} ${here})
add_suite(python.wheel slow PYTHONDONTWRITEBYTECODE=1 ${here}/wheel ${PROJECT_BINARY_DIR})

if(MPIEXEC_EXECUTABLE)
  add_suite(python.mpi mpi "${mpi_environment};${environment}" ${run},mpi4py ${MPIEXEC_EXECUTABLE}
            ${MPIEXEC_NUMPROC_FLAG} 3 ${PLAIT_TEST_PYTHON} -m mpi4py ${here}/ranks.py)
else()
  add_suite(python.mpi mpi "" ${support}/skipped "there is no mpiexec")
endif()

if(TARGET mock_cuda)
  set(mock LD_LIBRARY_PATH=$<TARGET_FILE_DIR:mock_cuda> MOCK_GPU_LEFT_OPEN=1 PLAIT_CACHE=0)
  add_suite(python.cuda.mock cuda-host "${environment};${mock}" ${run} ${PLAIT_TEST_PYTHON}
            ${pytest} ${here}/mock_gpu.py)
else()
  add_suite(python.cuda.mock cuda-host "" ${support}/skipped "there is no mock CUDA driver")
endif()

# With the Python on the PATH, which is where a GPU machine has its array libraries.
foreach(gpu cuda hip)
  add_suite(python.${gpu} ${gpu} "${environment}" ${here}/run ${Python_EXECUTABLE} numpy,pytest
            ${Python_EXECUTABLE} ${pytest} ${here}/test_libraries.py --gpu -k "not on_host")
endforeach()
