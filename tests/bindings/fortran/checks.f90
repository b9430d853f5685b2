! Checks of statuses, and data.
module checks
  use, intrinsic :: iso_c_binding, only: sp => c_float, dp => c_double
  use plait
  use tally
  implicit none

contains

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
