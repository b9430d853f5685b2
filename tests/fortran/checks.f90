! Counting checks, and data.
module checks
  use, intrinsic :: iso_c_binding, only: sp => c_float, dp => c_double
  use plait
  implicit none
  integer :: passed = 0, failed = 0

contains

  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) then
      passed = passed + 1
    else
      failed = failed + 1
      print '(2a)', 'FAIL: ', what
    end if
  end subroutine

  subroutine ok(status)
    integer, intent(in) :: status
    call check(status == PLAIT_OK, plait_last_error())
  end subroutine

  subroutine refused(status, expected, words)
    integer, intent(in) :: status, expected
    character(*), intent(in) :: words
    call check(status == expected, 'the status for: ' // words)
    call check(index(plait_last_error(), words) > 0, words // ', not: ' // plait_last_error())
  end subroutine

  ! Small whole numbers, so that sums are exact.
  function numbers(n)
    integer, intent(in) :: n
    real(dp) :: numbers(n)
    integer :: i
    numbers = [(mod(37 * i, 101) - 50, i = 1, n)]
  end function
end module
