# plait_add_kernels, for the build tree and the installed package alike. docs/guide/install.md has
# its use. The target plait::plait carries what it needs: PLAIT_ISAS and PLAIT_PLAITC.

# Makes the C of an object library code for one ISA. src/cpu/jit/compiler.c has the same flags.
function(plait_target_isa target isa)
  set(flags_avx2 -mavx2 -mfma -mf16c)
  set(flags_avx512 ${flags_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi2)
  string(TOUPPER ${isa} ISA)
  target_compile_definitions(${target} PRIVATE PL_ISA_${ISA})
  target_compile_options(${target} PRIVATE ${flags_${isa}})
endfunction()

# Compiles generated C into `target`, with Plait's flags after the project's own: the formula
# decides each rounding, and loops that are not optimised would be slower than none.
function(plait_generated_objects target name generator)
  add_library(${name} OBJECT ${ARGN})
  add_dependencies(${name} ${generator})
  target_link_libraries(${name} PRIVATE plait::plait)
  target_compile_options(${name} PRIVATE -w -O2 -fno-fast-math -ffp-contract=off -fno-math-errno
                                         -fstack-clash-protection)
  set_target_properties(${name} PROPERTIES C_STANDARD 11 C_EXTENSIONS ON UNITY_BUILD OFF
                        POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# plait_add_kernels(TARGET FILE... [NAME name] [SIGNATURES [KERNEL:]SIGNATURE...] [FORTRAN] [STATIC]
#                   [LOOP_OPTIONS flag...])
function(plait_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FORTRAN;STATIC" NAME "SIGNATURES;LOOP_OPTIONS")
  set(files)
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(file "${file}" ABSOLUTE)
    list(APPEND files "${file}")
  endforeach()
  if(NOT TARGET ${target} OR NOT files)
    message(FATAL_ERROR "plait_add_kernels needs a target, and then at least one formula file.")
  elseif(arg_FORTRAN AND (arg_STATIC OR NOT TARGET plait::fortran))
    message(FATAL_ERROR "plait_add_kernels: FORTRAN needs a Plait that was built with gfortran 12 "
                        "or later, and cannot go with STATIC.")
  endif()
  if(NOT DEFINED arg_NAME)
    list(GET files 0 first)
    get_filename_component(arg_NAME "${first}" NAME_WLE)
  endif()
  string(REGEX REPLACE "[^A-Za-z0-9_]" _ name "${arg_NAME}")
  set(unit ${target}_plait_${name})
  if(TARGET ${unit})
    message(FATAL_ERROR "plait_add_kernels: ${target} has kernels named '${name}' already. "
                        "Give these another NAME.")
  endif()
  if(NOT arg_SIGNATURES)
    set(arg_SIGNATURES f32 f64)
  endif()
  list(JOIN arg_SIGNATURES , signatures)

  get_target_property(plaitc plait::plait PLAIT_PLAITC)
  if(PLAIT_PLAITC)
    set(plaitc ${PLAIT_PLAITC})
  endif()
  set(out ${CMAKE_CURRENT_BINARY_DIR}/${unit})
  set(stem ${out}/${name}.plait)
  add_custom_command(
    OUTPUT ${stem}.h ${stem}.hpp ${stem}.c ${stem}.loops.c ${stem}.fortran.c ${stem}.f90
    COMMAND ${plaitc} --user ${name} ${signatures} ${out} ${files}
    DEPENDS ${plaitc} ${files}
    COMMENT "Compiling the formulas of ${name}"
    VERBATIM)
  add_custom_target(${unit} DEPENDS ${stem}.h)
  add_dependencies(${target} ${unit})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${out}>)

  plait_generated_objects(${target} ${unit}_c ${unit} ${stem}.c)
  get_target_property(isas plait::plait PLAIT_ISAS)
  foreach(isa ${isas})
    plait_generated_objects(${target} ${unit}_${isa} ${unit} ${stem}.loops.c)
    plait_target_isa(${unit}_${isa} ${isa})
    target_compile_options(${unit}_${isa} PRIVATE ${arg_LOOP_OPTIONS})
    string(TOUPPER ${isa} ISA)
    target_compile_definitions(${unit}_c PRIVATE PL_BUILD_${ISA})
  endforeach()

  set(library plait::plait)
  if(arg_STATIC)
    set(library plait::static)
  elseif(arg_FORTRAN)
    set(library plait::fortran)
    target_sources(${unit}_c PRIVATE ${stem}.fortran.c)
    target_sources(${target} PRIVATE ${stem}.f90)
  endif()
  # As properties, since target_link_libraries may not be used both with and without keywords.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library} m)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${library} m)
endfunction()
