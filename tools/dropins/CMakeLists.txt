# Builds plait-dropins, and sets plait_dropins to the one that can run during this build.
add_executable(plait-dropins blas.c hipfort.c main.c rocblas.c text.c)
target_include_directories(plait-dropins PRIVATE ${PROJECT_SOURCE_DIR}/compat)

get_filename_component(host "${PLAIT_PLAITC}" DIRECTORY)
if(CMAKE_CROSSCOMPILING AND host AND EXISTS "${host}/plait-dropins")
  set(plait_dropins "${host}/plait-dropins" PARENT_SCOPE)
elseif(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(plait_dropins plait-dropins PARENT_SCOPE)
else()
  message(FATAL_ERROR "A cross build of the drop-ins needs a plait-dropins for this machine beside "
                      "${PLAIT_PLAITC}. Build that target there, or turn off PLAIT_BUILD_DROP_INS.")
endif()
