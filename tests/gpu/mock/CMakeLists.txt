# The mock libraries. With LD_LIBRARY_PATH set to this folder of the build, Plait finds the mock
# CUDA; with ROCM_PATH set to its rocm5, rocm6 or rocm7, the mock HIP. A program may link mock_hip6.
set(core context.c memory.c module.c stream.c)

function(mock_library target name version folder)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version}
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder} C_VISIBILITY_PRESET default)
  target_include_directories(${target} SYSTEM PRIVATE ${PLAIT_CUDA_INCLUDE})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
endfunction()

set_source_files_properties(${core} hip.c PROPERTIES COMPILE_OPTIONS -finstrument-functions)
set_source_files_properties(compile.c PROPERTIES COMPILE_DEFINITIONS
  "MOCK_CXX=\"${PLAIT_HOST_CXX}\";MOCK_SHIM=\"${CMAKE_CURRENT_SOURCE_DIR}/shim.hpp\"")

mock_library(mock_cuda cuda 1 "" ${core})
mock_library(mock_nvrtc nvrtc 13 "" nvrtc.c compile.c)
target_compile_definitions(mock_cuda PRIVATE MOCK_ROCM=0)
if(no_hip_mock)
  return()
endif()

# From ROCm 7 hipRTC is no part of the runtime.
mock_library(mock_hip5 amdhip64 5 rocm5/lib ${core} hip.c hiprtc.c compile.c)
mock_library(mock_hip6 amdhip64 6 rocm6/lib ${core} hip.c hiprtc.c compile.c)
mock_library(mock_hip7 amdhip64 7 rocm7/lib ${core} hip.c)
mock_library(mock_hiprtc7 hiprtc 7 rocm7/lib hiprtc.c compile.c)
mock_library(mock_comgr7 amd_comgr 3 rocm7/lib hiprtc.c compile.c)
add_dependencies(mock_hip7 mock_hiprtc7 mock_comgr7)
foreach(major 5 6 7)
  target_compile_definitions(mock_hip${major} PRIVATE MOCK_ROCM=${major})
endforeach()
foreach(target mock_hip5 mock_hip6 mock_hip7 mock_hiprtc7 mock_comgr7)
  target_compile_definitions(${target} PUBLIC __HIP_PLATFORM_AMD__)
  target_include_directories(${target} SYSTEM PUBLIC ${PLAIT_HIP_INCLUDE})
  target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/hip.map)
endforeach()
