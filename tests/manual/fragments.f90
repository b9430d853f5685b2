! The fragments on the manual's page about Fortran.
program fragments
  use plait
  use tally, only: expect => check, report
  implicit none
  type(plait_context) :: cpu

  call check(plait_open('cpu', cpu))
  call bound_call()
  call grids()
  call plait_close(cpu)
  call report()

contains

  subroutine check(status)
    integer, intent(in) :: status
    call expect(status == PLAIT_OK, plait_last_error())
  end subroutine

  subroutine bound_call()
    type(plait_kernel) :: decay
    type(plait_bound) :: step
    double precision, target :: rate, u(1000), size_of_u
    integer :: i

    call check(plait_compile(cpu, &
        'kernel decay(scalar a, inout u) -> (s) { u -= a * u; s = norm(u) }', decay))
    call check(plait_prepare(cpu, decay, rate, u, size_of_u))
    call check(plait_bind(cpu, decay, step, rate, u, size_of_u))
    u = 1
    do i = 1, 10
      rate = 0.01d0 * i
      call check(plait_bound_run(step))
    end do
    print *, size_of_u, plait_bound_engine(step)
    call plait_bound_free(step)

    call expect(floor(1000 * size_of_u) == 17877, 'the norm on the page')
  end subroutine

  subroutine grids()
    integer, parameter :: n = 2
    double precision :: u(0:n+1, 0:n+1, 0:n+1), v(0:n+1, 0:n+1, 0:n+1), total, sums(n)
    type(plait_kernel) :: laplace
    call check(plait_compile(cpu, 'kernel laplace(in u, out v) { v = -6 * u + ' // &
        'shift(u, -1, 0, 0) + shift(u, 0, -1, 0) + shift(u, 0, 0, -1) + ' // &
        'shift(u, 1, 0, 0) + shift(u, 0, 1, 0) + shift(u, 0, 0, 1) }', laplace))
    u = 0
    u(1:n, 1:n, 1:n) = 1
    v = 1

    call check(plait_axpy(cpu, 2d0, u(1:n, 1:n, 1:n), v(1:n, 1:n, 1:n)))
    call check(plait_dot(cpu, u(1:n, 1:n, 1:n), v(1:n, 1:n, 1:n), total))
    call check(plait_dot(cpu, u(1:n, 1:n, 1:n), v(1:n, 1:n, 1:n), sums(:n)))
    call check(plait_run(cpu, laplace, u(0:n+1, 0:n+1, 0:n+1), v(1:n, 1:n, 1:n)))

    call expect(total == 24 .and. all(sums == 12), 'the sums')
    call expect(all(v(1:n, 1:n, 1:n) == -3) .and. v(0, 1, 1) == 1, 'the stencil')
  end subroutine
end program
