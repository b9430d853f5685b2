! The handle that the programs share, and their start and end.
module checks
    use iso_c_binding
    use hipfort
    use hipfort_check
    use hipfort_rocblas, only: rocblas_create_handle, rocblas_destroy_handle
    use tally
    implicit none
    private
    public :: handle, start, check, finish

    type(c_ptr) :: handle

contains

    subroutine start()
        character(3) :: device
        integer(c_int) :: devices
        call get_environment_variable('PLAIT_DEVICE', device)
        if (hipGetDeviceCount(devices) == hipErrorNoDevice .and. device /= 'cpu') then
            print '(a)', 'SKIP: the device in PLAIT_DEVICE is missing, or has no SVM'
            stop 77
        end if
        call rocblasCheck(rocblas_create_handle(handle))
    end subroutine

    subroutine finish()
        call rocblasCheck(rocblas_destroy_handle(handle))
        call report()
    end subroutine
end module
