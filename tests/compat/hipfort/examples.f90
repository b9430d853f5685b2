! Worked examples: both pointer modes, pointer arrays, sections, and the typed memory calls.
program examples
    use iso_c_binding
    use checks
    use hipfort
    use hipfort_check
    use hipfort_rocblas
    implicit none

    integer, parameter :: dp = c_double
    integer(c_int), parameter :: z_type = rocblas_datatype_f64_c, d_type = rocblas_datatype_f64_r
    ! The first two rows of the columns have the norms 5, 13 and 17.
    complex(dp), parameter :: a(4, 3) = reshape([(3, 0), (0, 4), (1, 1), (9, -2), &
                                                 (5, 0), (0, -12), (2, 7), (1, 3), &
                                                 (8, 15), (0, 0), (4, 4), (6, 5)], [4, 3])
    complex(dp), pointer :: x(:, :)
    complex(dp) :: want(4, 3)
    real(dp), target :: host_scalars(3)
    real(dp), pointer :: device_scalars(:)
    integer(c_int) :: mode

    call start()
    call hipCheck(hipMalloc(x, source=a))
    call hipCheck(hipMalloc(device_scalars, 3))
    want = a
    do mode = rocblas_pointer_mode_device, rocblas_pointer_mode_host, -1
        call rocblasCheck(rocblas_set_pointer_mode(handle, mode))
        if (mode == rocblas_pointer_mode_host) call test_scalars(host_scalars)
        if (mode == rocblas_pointer_mode_device) call test_scalars(device_scalars)
    end do
    call test_sections()
    call test_memory()
    call test_handle()
    call test_events()
    call hipCheck(hipFree(x))
    call hipCheck(hipFree(device_scalars))
    call finish()

contains

    ! Compares x with `want`, and resets both.
    subroutine expect(status, what)
        integer(c_int), intent(in) :: status
        character(*), intent(in) :: what
        complex(dp) :: got(4, 3)
        call hipCheck(hipMemcpy(got, x, hipMemcpyDeviceToHost))
        call check(status == 0 .and. all(got == want), what)
        want = a
        call hipCheck(hipMemcpy(x, want, hipMemcpyHostToDevice))
    end subroutine

    subroutine test_events()
        type(c_ptr) :: first, last
        real(c_float), target :: forth, back
        integer(c_int) :: device
        call hipCheck(hipEventCreate(first))
        call hipCheck(hipEventCreate(last))
        call check(hipEventElapsedTime(forth, first, last) == hipErrorInvalidHandle, 'no record')
        call check(hipGetLastError() == hipErrorInvalidHandle, 'the last error')
        call hipCheck(hipEventRecord(first, c_null_ptr))
        call hipCheck(hipEventRecord(last, c_null_ptr))
        call hipCheck(hipEventSynchronize(last))
        call hipCheck(hipEventElapsedTime(forth, first, last))
        call hipCheck(hipEventElapsedTime(c_loc(back), last, first))
        call check(forth >= 0 .and. back == -forth, 'the time between events')
        call hipCheck(hipEventDestroy(first))
        call hipCheck(hipEventDestroy(last))
        call hipCheck(hipGetDevice(device))
        call check(device == 0, 'the current device')
    end subroutine

    subroutine test_scalars(scalars)
        real(dp), target :: scalars(:)
        real(dp) :: norms(3)
        type(c_ptr), target :: columns(2)
        type(c_ptr) :: table
        type(c_ptr), pointer :: first

        call hipCheck(hipMemcpy(scalars, [2.0_dp], 1, hipMemcpyDefault))
        want(1:3:2, :) = 2 * a(1:3:2, :)
        call expect(rocblas_zdscal_batched(handle, 2, scalars(1), x, 2, 3), 'zdscal, full rank')
        want(:, 2) = 2 * a(:, 2)
        call expect(rocblas_zdscal_batched(handle, 4, scalars(1), x(:, 2), 1, 1), 'zdscal, rank 1')
        want(2:3, 3) = 2 * a(2:3, 3)
        call expect(rocblas_zdscal_batched(handle, 2, scalars(1), x(2, 3), 1, 1), 'zdscal, rank 0')

        columns = [c_loc(x(1, 3)), c_loc(x(1, 1))]
        call hipCheck(hipMalloc(table, 16_c_size_t))
        call hipCheck(hipMemcpy(table, c_loc(columns), 16_c_size_t, hipMemcpyHostToDevice))
        call c_f_pointer(table, first)
        want(:, 1:3:2) = 2 * a(:, 1:3:2)
        call expect(rocblas_zdscal_batched(handle, 4, scalars(1), first, 1, 2), 'first pointer')
        want(:, 1:3:2) = 2 * a(:, 1:3:2)
        call expect(rocblas_zdscal_batched(handle, 4, scalars(1), table, 1, 2), 'array address')
        call hipCheck(hipFree(table))
        call check(rocblas_zdscal_batched(handle, 4, scalars(1), c_null_ptr, 1, 2) == &
                   rocblas_status_invalid_pointer, 'a null pointer array')

        call expect(rocblas_nrm2_strided_batched_ex(handle, 2, c_loc(x), z_type, 1, &
                    stride_x=4_c_int64_t, batch_count=3, results=c_loc(scalars), &
                    result_type=d_type, execution_type=d_type), 'nrm2 leaves x alone')
        call hipCheck(hipMemcpy(norms, scalars, hipMemcpyDefault))
        call check(all(abs(norms - [5, 13, 17]) < 1e-14_dp), 'nrm2_strided_batched_ex')
    end subroutine

    subroutine test_sections()
        integer(c_int), target :: place(2)
        want(2, :) = 3 * a(2, :)
        call expect(rocblas_zdscal(handle, 3, 3.0_dp, x(2, :), 1), 'a row')
        want(2:4:2, 1) = 3 * a(2:4:2, 1)
        call expect(rocblas_zdscal(handle, 2, 3.0_dp, x(4:1:-1, 1), 2), 'scal, reversed')
        want(1:3:2, 2:3) = 3 * a(1:3:2, 2:3)
        call expect(rocblas_zdscal_batched(handle, 2, 3.0_dp, x(::2, 3:1:-1), 1, 2), 'in 2-D')
        want(1, 1:3:2) = 3 * a(1, 1:3:2)
        call expect(rocblas_zdscal_strided_batched(handle, 1, 3.0_dp, x(1, :), 1, 2_c_int64_t, 2), &
                    'a stride within a row')
        want(1:3, 3) = a(4:2:-1, 1)
        call expect(rocblas_zcopy(handle, 3, x(4:1:-1, 1), 1, x(:, 3), 1), 'copy, reversed')
        want(1:3, 3) = a(2:4, 1)
        call expect(rocblas_zcopy(handle, 3, x(4:1:-1, 1), -1, x(:, 3), 1), 'reversed twice')
        call expect(rocblas_zdscal(handle, 0, 3.0_dp, x(1:0, 1), 1), 'an empty section')

        call expect(rocblas_izamax_batched(handle, 2, x(2::2, :2), 1, 2, myResult=c_loc(place)), &
                    'amax')
        call check(all(place == [2, 1]), 'positions count within the section')
        call check(rocblas_izamax(handle, 4, x(4:1:-1, 1), 1, c_loc(place)) == &
                   rocblas_status_not_implemented, 'amax, reversed')
        call check(rocblas_zdscal_batched(handle, 4, 3.0_dp, x, 1, 4) == &
                   rocblas_status_invalid_size, 'more members than columns')
        call check(rocblas_zdscal_batched(handle, 4, 3.0_dp, x(:, 1), 1, 2) == &
                   rocblas_status_invalid_size, 'two members in one vector')
        call check(rocblas_zdscal(handle, 1, 3.0_dp, x(1:0, 1), 1) == &
                   rocblas_status_invalid_size, 'an element of an empty section')
        call expect(0, 'a refused call changes nothing')
    end subroutine

    subroutine test_memory()
        integer(c_int), pointer :: p(:), q(:), scalar
        logical(c_bool), pointer :: flags(:, :, :, :, :, :, :)
        real(c_float), pointer :: r(:, :)
        integer(c_int), target :: got(4), one

        call hipCheck(hipMalloc(p, source=[1, 2, 3, 4]))
        call hipCheck(hipMalloc(q, dsource=p))
        call rocblasCheck(rocblas_set_vector(2, [7, 8], 1, q, 3))
        call hipCheck(hipMemcpy(got, q, hipMemcpyDeviceToHost))
        call check(all(got == [7, 2, 3, 8]), 'source, dsource and set_vector')
        call rocblasCheck(rocblas_get_vector(2, p(2), 1, got(1), 2))
        call rocblasCheck(rocblas_get_vector(1, 4, c_loc(p(4)), 1, c_loc(got(2)), 1))
        call check(all(got == [2, 4, 3, 8]), 'get_vector')
        call check(hipMemcpy(got(::2), p, hipMemcpyDefault) == hipErrorInvalidValue, 'gaps')
        call check(hipMemcpy(got, p(:2), hipMemcpyDefault) == hipErrorInvalidValue, 'too short')
        call hipCheck(hipFree(p))
        call hipCheck(hipFree(q))
        call check(.not. associated(p), 'hipFree nullifies')
        call hipCheck(hipFree(p, only_if_allocated=.true.))

        call hipCheck(hipMalloc(scalar, source=42))
        call hipCheck(hipMemcpy(one, scalar, hipMemcpyDeviceToHost))
        call check(one == 42, 'a scalar')
        call hipCheck(hipFree(scalar))
        call hipCheck(hipMalloc(flags, 1, 2, 3, 1, 2, 3, 4))
        call check(all(shape(flags) == [1, 2, 3, 1, 2, 3, 4]), 'rank 7')
        call hipCheck(hipFree(flags))
        call hipCheck(hipMalloc(r, dims=[2, 3], lbounds=[0, -1]))
        call check(all(lbound(r) == [0, -1] .and. ubound(r) == [1, 1]), 'lower bounds')
        call hipCheck(hipFree(r))
        call hipCheck(hipMalloc(r, 0_c_size_t, 5_c_size_t))
        call check(associated(r) .and. size(r) == 0, 'an empty array')
        call hipCheck(hipFree(r))
        call check(hipMalloc(r) == hipErrorInvalidValue, 'no size')
        call check(hipMalloc(r, -1, 2) == hipErrorInvalidValue, 'a negative size')
        call check(hipMalloc(r, 2_c_size_t**40, 2_c_size_t**40) == hipErrorOutOfMemory, 'overflow')
    end subroutine

    subroutine test_handle()
        type(c_ptr) :: stream, seen
        integer(c_int), target :: modes(2)
        character(16), target :: version
        call hipCheck(hipStreamCreate(stream))
        call rocblasCheck(rocblas_set_stream(handle, stream))
        call rocblasCheck(rocblas_get_stream(handle, seen))
        call check(c_associated(stream, seen), 'get_stream')
        call rocblasCheck(rocblas_set_stream(handle, c_null_ptr))
        call hipCheck(hipStreamDestroy(stream))
        call rocblasCheck(rocblas_set_pointer_mode(handle, 1))
        call rocblasCheck(rocblas_set_atomics_mode(handle, rocblas_atomics_not_allowed))
        call rocblasCheck(rocblas_get_pointer_mode(handle, c_loc(modes(1))))
        call rocblasCheck(rocblas_get_atomics_mode(handle, c_loc(modes(2))))
        call check(all(modes == [1, 0]), 'modes')
        call rocblasCheck(rocblas_get_version_string(c_loc(version), 16_c_size_t))
        call check(version(:4) == '4.4.', 'the version')
    end subroutine
end program
