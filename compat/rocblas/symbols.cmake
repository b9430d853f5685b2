# The table of rocBLAS's Level-1 routines. Including it calls symbol(), which the includer defines,
# for each name and batch form.
#
# routine(ROUTINE OPERANDS STRIDE VARIANT...)
#   ROUTINE   the generic function, in routines.h
#   OPERANDS  each is `[const] ROLE NAME`. A `vector` has an increment; a `scalar` serves the whole
#             batch; a `member` is a scalar for each member, batched as vectors are; a `result` is a
#             packed array
#   STRIDE    how the names of strides begin
#   VARIANT   NAME=TYPES, with a letter for each operand: H half, B bfloat16, S, D, C, Z, and I for
#             a position. NAME_ex takes its types as arguments, and has the letter V
#
# symbol() sees `routine`, `name` (as in saxpy_batched), `form` (empty, _batched or
# _strided_batched), `ex`, `operands` and `parameters`. Those last follow the handle, and each is
# `[const] ROLE NAME [TYPE]`, with the further roles `int`, `stride` and `datatype`.

macro(list_parameters)
    set(parameters "")
    if(operands MATCHES "vector")
        set(parameters "int n")
    endif()
    foreach(operand type IN ZIP_LISTS operands types)
        if((form OR ex) AND routine MATCHES "asum|nrm2")
            string(REPLACE "result result" "result results" operand ${operand})
        endif()
        string(REGEX REPLACE ".* " "" id ${operand})
        if(form AND operand MATCHES "^result")
            list(APPEND parameters "int batch_count")
        endif()
        list(APPEND parameters "${operand} ${type}")
        if(ex AND NOT id STREQUAL "c")
            datatype_of(${id} datatype)
            list(APPEND parameters "datatype ${datatype}")
        endif()
        if(operand MATCHES "vector")
            list(APPEND parameters "int inc${id}")
        endif()
        if(form STREQUAL "_strided_batched" AND operand MATCHES "vector|member")
            list(APPEND parameters "stride ${stride}${id}")
        endif()
    endforeach()
    if(form AND NOT operands MATCHES "result")
        list(APPEND parameters "int batch_count")
    endif()
    if(ex)
        list(APPEND parameters "datatype execution_type")
    endif()
endmacro()

# The argument of an _ex routine that gives an operand's type.
function(datatype_of id out)
    string(REGEX REPLACE "^[cs]$" cs id ${id})
    string(REPLACE results result id ${id})
    set(${out} ${id}_type PARENT_SCOPE)
endfunction()

function(routine routine operands stride)
    string(REPLACE ", " ";" operands "${operands}")
    foreach(variant IN LISTS ARGN)
        string(REGEX MATCH "^([a-z0-9]+)(_ex)?=(.*)" _ ${variant})
        set(stem ${CMAKE_MATCH_1})
        set(ex "${CMAKE_MATCH_2}")
        string(REGEX MATCHALL . types ${CMAKE_MATCH_3})
        foreach(form "" _batched _strided_batched)
            set(name ${stem}${form}${ex})
            list_parameters()
            symbol()
        endforeach()
    endforeach()
endfunction()

set(two_inputs "const vector x, const vector y, result result")

routine(scal "const scalar alpha, vector x" stride_
        sscal=SS dscal=DD cscal=CC zscal=ZZ csscal=SC zdscal=DZ)
routine(scal "const scalar alpha, vector x" stride scal_ex=VV)
routine(copy "const vector x, vector y" stride scopy=SS dcopy=DD ccopy=CC zcopy=ZZ)
routine(swap "vector x, vector y" stride sswap=SS dswap=DD cswap=CC zswap=ZZ)
routine(axpy "const scalar alpha, const vector x, vector y" stride
        haxpy=HHH saxpy=SSS daxpy=DDD caxpy=CCC zaxpy=ZZZ axpy_ex=VVV)
routine(dotu "${two_inputs}" stride hdot=HHH bfdot=BBB sdot=SSS ddot=DDD cdotu=CCC zdotu=ZZZ)
routine(dotu "${two_inputs}" stride_ dot_ex=VVV)
routine(dotc "${two_inputs}" stride cdotc=CCC zdotc=ZZZ)
routine(dotc "${two_inputs}" stride_ dotc_ex=VVV)
routine(asum "const vector x, result result" stride sasum=SS dasum=DD scasum=CS dzasum=ZD)
routine(nrm2 "const vector x, result result" stride snrm2=SS dnrm2=DD scnrm2=CS dznrm2=ZD)
routine(nrm2 "const vector x, result result" stride_ nrm2_ex=VV)
routine(amax "const vector x, result result" stride isamax=SI idamax=DI icamax=CI izamax=ZI)
routine(amin "const vector x, result result" stride isamin=SI idamin=DI icamin=CI izamin=ZI)
routine(rot "vector x, vector y, const scalar c, const scalar s" stride_
        srot=SSSS drot=DDDD crot=CCSC zrot=ZZDZ csrot=CCSS zdrot=ZZDD rot_ex=VVVV)
routine(rotg "member a, member b, member c, member s" stride_
        srotg=SSSS drotg=DDDD crotg=CCSC zrotg=ZZDZ)
routine(rotm "vector x, vector y, const member param" stride_ srotm=SSS drotm=DDD)
routine(rotmg "member d1, member d2, member x1, const member y1, member param" stride_
        srotmg=SSSSS drotmg=DDDDD)
