# What the generators of the modules and of their test share.

set(type_S "real(c_float)")
set(type_D "real(c_double)")
set(type_C "complex(c_float_complex)")
set(type_Z "complex(c_double_complex)")

function(emit part)
    list(JOIN ARGN "" text)
    set_property(GLOBAL APPEND_STRING PROPERTY ${part} "${text}\n")
endfunction()

# Writes what was emitted for each part to OUT/PART.inc.
function(write_parts)
    foreach(part IN LISTS ARGN)
        get_property(text GLOBAL PROPERTY ${part})
        file(CONFIGURE OUTPUT ${OUT}/${part}.inc CONTENT "! Generated.\n@text@" @ONLY)
    endforeach()
endfunction()

# Sets `role`, `id` and `type` from a parameter of symbols.cmake, and `by_reference` if the `_`
# specific takes it as a c_ptr by reference.
macro(read_parameter parameter)
    string(REGEX MATCH "^(const )?([a-z]+) ([a-z0-9_]+) ?(.?)" _ ${parameter})
    set(role ${CMAKE_MATCH_2})
    set(id ${CMAKE_MATCH_3})
    set(type "${CMAKE_MATCH_4}")
    string(REGEX REPLACE "^result$" myResult id ${id})
    set(by_reference NO)
    if(form STREQUAL "_batched" AND NOT ex AND role MATCHES "vector|member")
        set(by_reference YES)
    endif()
endmacro()

# The ranks at which the current symbol has typed specifics, and their names.
function(list_ranks out)
    set(ranks "")
    if(parameters MATCHES "vector x [SDCZ]")
        set(ranks 0 1)
        if(form STREQUAL "_batched")
            list(APPEND ranks 2)
        endif()
    endif()
    set(${out} "${ranks}" PARENT_SCOPE)
endfunction()
set(specific_0 _rank_0)
set(specific_1 _rank_1)
set(specific_2 _full_rank)
