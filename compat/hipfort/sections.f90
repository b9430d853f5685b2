! From Fortran's arrays and sections to rocBLAS's pointers, increments and strides. Only addresses
! are taken: the elements may be on a device.
module plait_hipfort_sections
    use iso_c_binding
    use hipfort
    use rocblas_enums
    implicit none
    private
    public :: section, request, section_of, signed_inc, any_order, forward_only
    public :: pointer_array, make_pointer_array, free_pointer_array

    ! How a routine can walk a reversed section: by a negative increment; forwards, as the order
    ! does not matter; or not at all.
    integer, parameter :: signed_inc = 1, any_order = 2, forward_only = 3

    ! The caller's arguments, which count elements of the section.
    type request
        integer(c_int) :: n, inc
        integer(c_int64_t) :: stride
        integer(c_int) :: columns
        integer :: order
    end type

    ! The same in elements of memory.
    type section
        type(c_ptr) :: data = c_null_ptr
        integer(c_int) :: inc = 1
        integer(c_int64_t) :: stride = 0
        integer :: bytes = 0
        integer(c_int) :: status = rocblas_status_success
    end type

    interface
        integer(c_int) function rocblas_pointer_to_mode(ptr) bind(c)
            import
            type(c_ptr), value :: ptr
        end function
    end interface

    include 'sections_generics.inc'

contains

    integer(c_intptr_t) function address(ptr)
        type(c_ptr), intent(in) :: ptr
        address = transfer(ptr, address)
    end function

    type(section) function no_elements(wanted) result(s)
        type(request), intent(in) :: wanted
        s = section()
        if (wanted%n > 0 .and. wanted%columns > 0) s%status = rocblas_status_invalid_size
    end function

    ! `below` and `beside` are the neighbours of `first` in the two dimensions, or `first` itself.
    type(section) function locate(first, below, beside, bytes, columns, wanted) result(s)
        type(c_ptr), intent(in) :: first, below, beside
        integer, intent(in) :: bytes
        integer(c_int64_t), intent(in) :: columns
        type(request), intent(in) :: wanted
        integer(c_int64_t) :: down, across, step, inc

        s = section(data=first, bytes=bytes)
        if (wanted%n <= 0 .or. wanted%columns <= 0) return
        down = address(below) - address(first)
        across = address(beside) - address(first)
        step = merge(1_c_int64_t, down / bytes, down == 0)
        inc = wanted%inc * merge(step, abs(step), wanted%order == signed_inc)

        if (wanted%columns > columns .or. abs(inc) > huge(s%inc)) then
            s%status = rocblas_status_invalid_size
        else if (any(mod([down, across], int(bytes, c_int64_t)) /= 0)) then
            s%status = rocblas_status_invalid_value
        else if (step < 0 .and. wanted%order == forward_only .and. wanted%n > 1 .and. inc > 0) then
            s%status = rocblas_status_not_implemented
        else
            s%inc = int(inc, c_int)
            s%stride = wanted%stride * step + across / bytes
            ! rocBLAS takes the lowest address.
            if (step < 0) &
                s%data = transfer(address(first) - (wanted%n - 1) * abs(inc) * bytes, first)
        end if
    end function

    ! hipfort takes a pointer array as its first element, by reference. A host variable that holds
    ! the address of an array on the device serves too.
    type(c_ptr) function pointer_array(argument)
        type(c_ptr), target :: argument
        pointer_array = c_loc(argument)
        if (rocblas_pointer_to_mode(pointer_array) == rocblas_pointer_mode_device) return
        if (.not. c_associated(argument)) then
            pointer_array = c_null_ptr
        else if (rocblas_pointer_to_mode(argument) == rocblas_pointer_mode_device) then
            pointer_array = argument
        end if
    end function

    ! Replaces the data by a device array that points at each of its columns.
    subroutine make_pointer_array(s, columns)
        type(section), intent(inout) :: s
        integer(c_int), intent(in) :: columns
        integer(c_int64_t), allocatable :: on_host(:)
        integer(c_int64_t), pointer :: on_device(:)
        integer :: i
        allocate(on_host(max(columns, 0)))
        on_host(:) = [(address(s%data) + i * s%stride * s%bytes, i = 0, columns - 1)]
        s%data = c_null_ptr
        if (hipMalloc(on_device, source=on_host) == hipSuccess) then
            s%data = c_loc(on_device)
        else
            s%status = rocblas_status_memory_error
        end if
    end subroutine

    subroutine free_pointer_array(s)
        type(section), intent(inout) :: s
        if (hipFree(s%data) == hipSuccess) s%data = c_null_ptr
    end subroutine

    include 'sections_specifics.inc'
end module
