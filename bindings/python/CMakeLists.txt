# The package `plait`. It is put together in the build tree's python/, for the tests and the
# benchmark; pip builds the same target, and makes a wheel of the component `python`.
find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(STATUS "Python 3.11 or later and its headers were not found, so its package is not built.")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/plait)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS plait/*.py plait/*.pyi plait/py.typed)
foreach(module ${modules})
  get_filename_component(name ${module} NAME)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
add_library(plait_python MODULE ${sources})
target_link_libraries(plait_python PRIVATE plait Python::Module)
set_target_properties(plait_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY ${package} C_VISIBILITY_PRESET hidden
                      INSTALL_RPATH $ORIGIN)
add_dependencies(plait_python plait_cli)
add_custom_command(
  TARGET plait_python POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:plait_cli> ${package}/plait
  COMMAND ${Python_EXECUTABLE} -I ${CMAKE_CURRENT_SOURCE_DIR}/write_stub.py
          $<TARGET_FILE:plait_python> ${package}/_builtins.pyi
  VERBATIM)

if(SKBUILD)
  # A wheel has no links, so the library has one name.
  set_property(TARGET plait PROPERTY VERSION)
  set_property(TARGET plait PROPERTY SOVERSION)
  set_property(TARGET plait PROPERTY OUTPUT_NAME plait-python)
  install(TARGETS plait_python plait plait_cli DESTINATION plait COMPONENT python)
  install(FILES ${package}/_builtins.pyi DESTINATION plait COMPONENT python)
endif()
