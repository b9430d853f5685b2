! Drives every specific of every routine, with all operands on the device. Each must leave the same
! bytes as the C function, whose values tests/compat/rocblas checks.
module operands
    use iso_c_binding
    use checks
    use hipfort
    use hipfort_check
    implicit none

    integer(c_int), parameter :: members = 3, words = 128
    integer(c_int64_t), parameter :: rows = 14

    ! One piece of device memory, seen as each type and rank.
    type operand
        type(c_ptr) :: data
        type(c_ptr), pointer :: table(:)
        real(c_float), pointer :: S0, S1(:), S2(:, :)
        real(c_double), pointer :: D0, D1(:), D2(:, :)
        complex(c_float_complex), pointer :: C0, C1(:), C2(:, :)
        complex(c_double_complex), pointer :: Z0, Z1(:), Z2(:, :)
    end type

    type(operand) :: o(5)
    integer(c_int64_t), pointer :: arena(:, :)
    integer(c_int64_t), dimension(words + members, size(o)), target :: before, expected, got
    integer(c_int) :: expected_status

contains

    subroutine open_arena()
        integer :: k
        call hipCheck(hipMalloc(arena, mold=before))
        do k = 1, size(o)
            o(k)%data = c_loc(arena(1, k))
            call c_f_pointer(c_loc(arena(words + 1, k)), o(k)%table, [members])
            call c_f_pointer(o(k)%data, o(k)%S2, [int(rows), members])
            call c_f_pointer(o(k)%data, o(k)%D2, [int(rows), members])
            call c_f_pointer(o(k)%data, o(k)%C2, [int(rows), members])
            call c_f_pointer(o(k)%data, o(k)%Z2, [int(rows), members])
            o(k)%S1 => o(k)%S2(:, 1); o(k)%S0 => o(k)%S1(1)
            o(k)%D1 => o(k)%D2(:, 1); o(k)%D0 => o(k)%D1(1)
            o(k)%C1 => o(k)%C2(:, 1); o(k)%C0 => o(k)%C1(1)
            o(k)%Z1 => o(k)%Z2(:, 1); o(k)%Z0 => o(k)%Z1(1)
        end do
    end subroutine

    ! Fills operand k with positive numbers of type letters(k:k), and its table with its columns.
    subroutine prepare(letters)
        character(*), intent(in) :: letters
        integer, parameter :: sizes(8) = [2, 2, 4, 8, 8, 16, 16, 4]
        integer :: i, k, bytes, v(4 * words)
        before = 0
        do k = 1, len(letters)
            v = [(2 + mod(i * i + 5 * k * i + k, 23), i = 1, size(v))]
            select case (letters(k:k))
            case ('H', 'B')
                before(:words, k) = transfer(int(16384 + 8 * v, c_int16_t), before, words)
            case ('S', 'C', 'I')
                before(:words, k) = transfer(real(v, c_float), before, words)
            case default
                before(:words, k) = transfer(real(v, c_double), before, words)
            end select
            bytes = sizes(index('HBSDCZVI', letters(k:k)))
            before(words + 1:, k) = transfer(o(k)%data, rows) + [0, 1, 2] * rows * bytes
        end do
        call hipCheck(hipMemcpy(arena, before, hipMemcpyHostToDevice))
    end subroutine

    subroutine keep(status)
        integer(c_int), intent(in) :: status
        expected_status = status
        call hipCheck(hipMemcpy(expected, arena, hipMemcpyDeviceToHost))
        call hipCheck(hipMemcpy(arena, before, hipMemcpyHostToDevice))
    end subroutine

    subroutine compare(status, name)
        integer(c_int), intent(in) :: status
        character(*), intent(in) :: name
        call hipCheck(hipMemcpy(got, arena, hipMemcpyDeviceToHost))
        call check(status == 0 .and. expected_status == 0 .and. any(got /= before) .and. &
                   all(got == expected), name)
    end subroutine
end module

program variants
    use operands
    use hipfort_rocblas
    include 'variant_uses.inc'
    implicit none

    call start()
    call open_arena()
    call rocblasCheck(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device))
    include 'variants.inc'
    call hipCheck(hipFree(arena))
    call finish()
end program
