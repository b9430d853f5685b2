! rocBLAS's own modules, in which every pointer is a c_ptr by value.
module rocblas_enums
    implicit none
    enum, bind(c)
        include 'rocblas_enumerators.inc'
    end enum
end module

module rocblas
    use iso_c_binding
    use rocblas_enums
    implicit none
    interface
        include 'rocblas_interfaces.inc'
    end interface
end module
