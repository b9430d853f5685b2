! Counts the checks of a Fortran test.
module tally
  implicit none
  private
  public :: check, report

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

  ! Fails the program if a check failed, or none ran.
  subroutine report()
    print '(i0, " passed, ", i0, " failed")', passed, failed
    if (failed > 0 .or. passed == 0) stop 1
  end subroutine
end module
