! hipfort's modules for rocBLAS. plait-dropins writes the generics and their specifics.
module hipfort_rocblas_enums
    use rocblas_enums
end module

module hipfort_rocblas_auxiliary
    use iso_c_binding
    use rocblas_enums
    implicit none

    interface rocblas_set_vector
        integer(c_int) function rocblas_set_vector_(n, elem_size, x, incx, y, incy) &
                bind(c, name='rocblas_set_vector')
            import
            integer(c_int), value :: n, elem_size, incx, incy
            type(c_ptr), value :: x, y
        end function
    end interface

    interface rocblas_get_vector
        integer(c_int) function rocblas_get_vector_(n, elem_size, x, incx, y, incy) &
                bind(c, name='rocblas_get_vector')
            import
            integer(c_int), value :: n, elem_size, incx, incy
            type(c_ptr), value :: x, y
        end function
    end interface

    interface rocblas_set_vector_async
        integer(c_int) function rocblas_set_vector_async_(n, elem_size, x, incx, y, incy, stream) &
                bind(c, name='rocblas_set_vector_async')
            import
            integer(c_int), value :: n, elem_size, incx, incy
            type(c_ptr), value :: x, y, stream
        end function
    end interface

    interface rocblas_get_vector_async
        integer(c_int) function rocblas_get_vector_async_(n, elem_size, x, incx, y, incy, stream) &
                bind(c, name='rocblas_get_vector_async')
            import
            integer(c_int), value :: n, elem_size, incx, incy
            type(c_ptr), value :: x, y, stream
        end function
    end interface

    include 'vectors_generics.inc'

contains

    include 'vectors_specifics.inc'
end module

module hipfort_rocblas
    use hipfort_rocblas_enums
    use hipfort_rocblas_auxiliary
    use plait_hipfort_sections
    include 'routines_uses.inc'
    implicit none
    private :: section, request, section_of, signed_inc, any_order, forward_only
    private :: pointer_array, make_pointer_array, free_pointer_array

    include 'routines_generics.inc'

contains

    include 'routines_specifics.inc'
end module
