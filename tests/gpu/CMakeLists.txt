# Labels: `opencl` and `oclgrind` need those; `cuda-host` needs the CUDA toolkit and `hip-host` ROCm,
# but no GPU; `cuda` and `hip` need one. Whatever is missing gives a skipped test that says so.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(built ${CMAKE_CURRENT_BINARY_DIR})

find_path(PLAIT_CUDA_INCLUDE nvrtc.h HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES include)
find_path(PLAIT_HIP_INCLUDE hip/hiprtc.h)
find_program(PLAIT_HOST_CXX NAMES g++ clang++ c++)
find_program(PLAIT_OCLGRIND oclgrind)
find_program(PLAIT_PYTHON python3)
find_package(OpenCL QUIET)

if(CMAKE_CROSSCOMPILING)
  set(no_cuda "this is a cross build")
  set(no_hip "this is a cross build")
  set(no_opencl "this is a cross build")
else()
  if(NOT PLAIT_CUDA_INCLUDE)
    set(no_cuda "the CUDA toolkit's headers were not found")
  endif()
  if(NOT PLAIT_HIP_INCLUDE)
    set(no_hip "HIP's headers (libamdhip64-dev) were not found")
  endif()
  if(NOT OpenCL_FOUND)
    set(no_opencl "the OpenCL headers and loader were not found")
  endif()
endif()
set(no_mock "${no_cuda}")
if(NOT PLAIT_HOST_CXX)
  set(no_mock "the mock driver needs a C++ compiler")
endif()
set(no_hip_mock "${no_hip}")
if(no_mock)
  set(no_hip_mock "the mock HIP is built on the mock CUDA: ${no_mock}")
endif()
# For the folders that follow.
set(no_hip_mock "${no_hip_mock}" PARENT_SCOPE)
if(NOT PLAIT_OCLGRIND OR CMAKE_CROSSCOMPILING OR PLAIT_SANITIZE)
  set(no_oclgrind "Oclgrind was not found, or cannot run this build")
endif()
if(NOT PLAIT_PYTHON OR CMAKE_CROSSCOMPILING OR PLAIT_SANITIZE)
  set(no_python "Python 3 was not found, or cannot load this build")
endif()

# Passes if the command succeeds or, given EXPECT, if its output matches that. SKIP is why it cannot
# run, or empty.
function(gpu_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "SKIP;EXPECT" "LABELS;ENV;COMMAND")
  if(test_SKIP)
    add_test(NAME ${name} COMMAND ${support}/skipped ${test_SKIP})
  else()
    add_test(NAME ${name} COMMAND ${test_COMMAND})
    if(test_EXPECT)
      set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${test_EXPECT}")
    endif()
  endif()
  set_tests_properties(${name} PROPERTIES LABELS "${test_LABELS}" SKIP_RETURN_CODE 77
                                          TIMEOUT 1800
    ENVIRONMENT "PLAIT_CACHE=0;PLAIT_CC=none;POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache/pocl;${test_ENV}")
endfunction()

function(gpu_program name)
  add_executable(gpu_${name} ${name}.c)
  target_link_libraries(gpu_${name} PRIVATE plait_static test_support ${CMAKE_DL_LIBS} ${ARGN})
endfunction()

# The test is that the file compiles, and does not with a wrong declaration planted in it.
function(declarations_test api label skip headers)
  set(compile ${CMAKE_C_COMPILER} -std=gnu11 -fsyntax-only -I${PROJECT_SOURCE_DIR}/src -I${headers}
              ${here}/${api}_declarations.c)
  gpu_test(${api}.declarations LABELS ${label} SKIP "${skip}" COMMAND ${compile})
  gpu_test(${api}.declarations.planted LABELS ${label} SKIP "${skip}"
           EXPECT "is not the symbol in use|has another type" COMMAND ${compile} -DPLANT_FAULT)
endfunction()

foreach(name cache lists missing planted stream_adopt stream_faults compile_cuda compile_hip)
  gpu_program(${name})
endforeach()
target_sources(gpu_stream_adopt PRIVATE caller.c)
target_sources(gpu_stream_faults PRIVATE caller.c)
target_sources(gpu_compile_cuda PRIVATE compile.c)
target_sources(gpu_compile_hip PRIVATE compile.c)
add_executable(gpu_operations operations.c)
target_link_libraries(gpu_operations PRIVATE test_device)
set(conformance $<TARGET_FILE:conformance> --quick)

# ---- With no device ----

gpu_test(gpu.cache LABELS cpu COMMAND gpu_cache)

# The dynamic loader stops at an empty file, so one hides the real library.
file(WRITE ${built}/hidden/libOpenCL.so.1 "")
file(WRITE ${built}/hidden/libcuda.so.1 "")
gpu_test(gpu.missing.opencl LABELS cpu ENV LD_LIBRARY_PATH=${built}/hidden
         COMMAND gpu_missing opencl libOpenCL.so.1)
gpu_test(gpu.missing.cuda LABELS cpu ENV LD_LIBRARY_PATH=${built}/hidden
         COMMAND gpu_missing cuda libcuda.so.1)
foreach(major 5 6 7)
  file(WRITE ${built}/hidden/libamdhip64.so.${major} "")
endforeach()
if(NOT EXISTS /opt/rocm)
  gpu_test(gpu.missing.hip LABELS cpu ENV LD_LIBRARY_PATH=${built}/hidden ROCM_PATH=
           COMMAND gpu_missing hip libamdhip64.so)
endif()

# ---- OpenCL ----

if(NOT no_opencl)
  gpu_program(opencl_adopt OpenCL::OpenCL)
  gpu_program(opencl_faults OpenCL::OpenCL)
endif()
declarations_test(opencl opencl "${no_opencl}" "${OpenCL_INCLUDE_DIR}")
gpu_test(opencl.missing.platform LABELS opencl SKIP "${no_opencl}"
         ENV OCL_ICD_VENDORS=${built}/hidden OCL_ICD_FILENAMES=
         COMMAND gpu_missing opencl "no OpenCL platform")
gpu_test(opencl.adopt LABELS opencl SKIP "${no_opencl}" COMMAND gpu_opencl_adopt)
gpu_test(opencl.faults LABELS opencl SKIP "${no_opencl}"
         COMMAND ${here}/empty-cache $<TARGET_FILE:gpu_opencl_faults>)

set(on_opencl SKIP "${no_opencl}" COMMAND gpu_operations --device opencl
              ENV POCL_WORK_GROUP_SPECIALIZATION=0)
gpu_test(opencl.operations.gpu-shape LABELS opencl slow ${on_opencl} PLAIT_GPU_SHAPE=gpu)
gpu_test(opencl.operations.cpu-shape LABELS long ${on_opencl} PLAIT_GPU_SHAPE=cpu)

gpu_test(opencl.lists.gpu-shape LABELS long SKIP "${no_opencl}"
         ENV POCL_WORK_GROUP_SPECIALIZATION=0 PLAIT_GPU_SHAPE=gpu COMMAND gpu_lists opencl)
gpu_test(opencl.lists.cpu-shape LABELS opencl SKIP "${no_opencl}" ENV PLAIT_GPU_SHAPE=cpu
         COMMAND gpu_lists opencl cpu-shape)

# ---- Oclgrind ----

set(oclgrind ${here}/oclgrind ${PLAIT_OCLGRIND})
function(oclgrind_sees fault report)
  gpu_test(oclgrind.planted.${fault} LABELS oclgrind SKIP "${no_oclgrind}"
           EXPECT "${report}.*Oclgrind reported faults"
           COMMAND ${oclgrind} $<TARGET_FILE:gpu_planted> opencl ${fault})
endfunction()
gpu_test(oclgrind.planted.none LABELS oclgrind SKIP "${no_oclgrind}"
         COMMAND ${oclgrind} $<TARGET_FILE:gpu_planted> opencl none)
oclgrind_sees(local-race "data race at local")
oclgrind_sees(global-race "data race at global")
oclgrind_sees(overrun "Invalid write")
oclgrind_sees(barrier "divergence")

foreach(shape gpu cpu)
  set(on_oclgrind SKIP "${no_oclgrind}" ENV PLAIT_GPU_SHAPE=${shape}
                  COMMAND ${oclgrind} ${conformance} --device opencl)
  gpu_test(oclgrind.${shape}-shape LABELS oclgrind ${on_oclgrind}
           --kernel axpy,dot,nrm2,iamin,rot,rotg,cg_update,mdot,field_mul --type f16,c64)
  gpu_test(oclgrind.${shape}-shape.core LABELS oclgrind long ${on_oclgrind})
endforeach()

gpu_test(oclgrind.operations LABELS oclgrind SKIP "${no_oclgrind}" ENV PLAIT_GPU_SHAPE=gpu
         COMMAND ${oclgrind} $<TARGET_FILE:gpu_operations> --device opencl)

# ---- CUDA with no GPU ----

if(NOT no_mock)
  add_subdirectory(mock)
endif()
set(on_mock LABELS cuda-host SKIP "${no_mock}" ENV LD_LIBRARY_PATH=${built}/mock)

declarations_test(cuda cuda-host "${no_cuda}" "${PLAIT_CUDA_INCLUDE}")
gpu_test(cuda.mock.missing.nvrtc ${on_mock} MOCK_CUDA_VERSION=10020
         COMMAND gpu_missing cuda libnvrtc)
gpu_test(cuda.mock.adopt ${on_mock} COMMAND gpu_stream_adopt cuda)
# A GPU that reaches pageable memory, and one with no atomic add in f64.
gpu_test(cuda.mock.adopt.other-gpu ${on_mock} MOCK_GPU_PAGEABLE=1 MOCK_CUDA_ARCH=52
         COMMAND gpu_stream_adopt cuda)
gpu_test(cuda.mock.faults ${on_mock}
         COMMAND ${here}/empty-cache $<TARGET_FILE:gpu_stream_faults> cuda)
gpu_test(cuda.mock.planted.none ${on_mock} COMMAND gpu_planted cuda none)
foreach(fault overrun barrier misaligned leak)
  string(REPLACE overrun "outside device memory" report ${fault})
  gpu_test(cuda.mock.planted.${fault} ${on_mock} EXPECT "mock GPU: [^\n]*${report}"
           COMMAND gpu_planted cuda ${fault})
endforeach()
gpu_test(cuda.mock.manual ${on_mock} COMMAND manual_queues --device cuda)
gpu_test(cuda.mock.lists ${on_mock} COMMAND gpu_lists cuda)
gpu_test(cuda.mock.operations ${on_mock} COMMAND gpu_operations --device cuda)
gpu_test(cuda.mock.deferred ${on_mock} LABELS slow COMMAND test_sequences cuda 4)
gpu_test(cuda.mock.conformance ${on_mock} LABELS slow COMMAND ${conformance} --device cuda)
gpu_test(cuda.mock.conformance.full ${on_mock} LABELS long
         COMMAND conformance --device cuda --kernel axpy,dot,nrm2,iamax,cg_update --type f32,c64)
gpu_test(cuda.mock.sites ${on_mock} LABELS slow COMMAND test_sites --device cuda --trials 3)
foreach(program api formula)
  gpu_test(cuda.mock.${program} ${on_mock} LABELS slow COMMAND test_${program} --device cuda)
endforeach()

# NVRTC's own cache would hide the assembler's report.
set(with_nvrtc SKIP "${no_cuda}" ENV CUDA_CACHE_DISABLE=1 COMMAND gpu_compile_cuda)
gpu_test(cuda.compile.sm_80 LABELS cuda-host ${with_nvrtc} 80 16 f32)
gpu_test(cuda.compile.sm_90 LABELS cuda-host slow ${with_nvrtc} 90 16 f64)
set(real f32 f16 bf16 f64 f32_f64)
set(complex c64 c16 cbf16 c32 c64_r)
gpu_test(cuda.compile.sm_80.real LABELS cuda-host slow ${with_nvrtc} 80 16 ${real})
gpu_test(cuda.compile.sm_90.complex LABELS cuda-host slow ${with_nvrtc} 90 16 ${complex})
foreach(arch 80 90)
  foreach(kind real complex)
    gpu_test(cuda.compile.sm_${arch}.${kind}.all LABELS cuda-host long
             ${with_nvrtc} ${arch} 1 ${${kind}})
  endforeach()
endforeach()

# ---- HIP with no GPU ----

declarations_test(hip hip-host "${no_hip}" "${PLAIT_HIP_INCLUDE}")
set(on_mock LABELS hip-host SKIP "${no_hip_mock}" ENV)
foreach(major 5 6 7)
  set(rocm${major} ${on_mock} ROCM_PATH=${built}/mock/rocm${major})
  gpu_test(hip.mock.adopt.rocm${major} ${rocm${major}} COMMAND gpu_stream_adopt hip)
endforeach()
gpu_test(hip.mock.faults ${rocm7} COMMAND ${here}/empty-cache $<TARGET_FILE:gpu_stream_faults> hip)
gpu_test(hip.mock.planted.barrier ${rocm6} EXPECT "mock GPU: [^\n]*barrier"
         COMMAND gpu_planted hip barrier)
gpu_test(hip.mock.lists ${rocm6} LABELS long COMMAND gpu_lists hip)
gpu_test(hip.mock.operations ${rocm6} LABELS slow COMMAND gpu_operations --device hip)
gpu_test(hip.mock.deferred ${rocm6} LABELS long COMMAND test_sequences hip 12)
gpu_test(hip.mock.conformance.wave64 ${rocm6} LABELS slow COMMAND ${conformance} --device hip)
gpu_test(hip.mock.conformance.wave32 ${rocm7} MOCK_HIP_ARCH=gfx1100 LABELS slow
         COMMAND ${conformance} --device hip)

# Debian's hipRTC knows gfx90a. `make test-rocm` brings one for the newer GPUs.
gpu_test(hip.compile.gfx90a LABELS hip-host slow SKIP "${no_hip}"
         COMMAND gpu_compile_hip gfx90a 32 f32)
gpu_test(hip.compile.gfx90a.types LABELS hip-host slow SKIP "${no_hip}"
         COMMAND gpu_compile_hip gfx90a 24 f64 f16 bf16 c32 c16)

# ---- CUDA and HIP on a GPU ----

foreach(gpu cuda hip)
  gpu_test(${gpu}.adopt LABELS ${gpu} COMMAND gpu_stream_adopt ${gpu})
  gpu_test(${gpu}.operations LABELS ${gpu} COMMAND gpu_operations --device ${gpu})
  gpu_test(${gpu}.deferred LABELS ${gpu} COMMAND test_sequences ${gpu} 40)
  gpu_test(${gpu}.lists LABELS ${gpu} COMMAND gpu_lists ${gpu})
endforeach()
gpu_test(cuda.torch LABELS cuda SKIP "${no_python}"
         COMMAND ${PLAIT_PYTHON} ${here}/torch_tensors.py $<TARGET_FILE:plait>)
