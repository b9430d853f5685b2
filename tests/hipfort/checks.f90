! Counting checks, and the handle that the programs share.
module checks
    use iso_c_binding
    use hipfort
    use hipfort_check
    use hipfort_rocblas, only: rocblas_create_handle, rocblas_destroy_handle
    implicit none
    private
    public :: handle, start, check, finish

    type(c_ptr) :: handle
    integer :: passed = 0, failed = 0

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

    subroutine check(ok, what)
        logical, intent(in) :: ok
        character(*), intent(in) :: what
        if (ok) then
            passed = passed + 1
        else
            failed = failed + 1
            print '(2a)', 'FAIL: ', what
        end if
    end subroutine

    subroutine finish()
        call rocblasCheck(rocblas_destroy_handle(handle))
        print '(i0, " passed, ", i0, " failed")', passed, failed
        if (failed > 0 .or. passed == 0) stop 1
    end subroutine
end module
