! `use plait_mpi` with both kinds of communicator. Rank r holds r elements.
program fortran
  use, intrinsic :: iso_c_binding, only: dp => c_double
  use mpi_f08
  use plait
  use plait_mpi
  implicit none
  type(plait_context) :: ctx
  real(dp), allocatable, target :: x(:)
  real(dp), target :: d, norm
  integer :: rank, ranks, n, i

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  allocate(x(rank))
  x(:) = [(rank * (rank - 1) / 2 + i, i = 1, rank)]
  n = ranks * (ranks - 1) / 2
  call ok(plait_open('cpu', ctx))

  call ok(plait_mpi_attach(ctx, MPI_COMM_WORLD))
  call ok(plait_dot(ctx, x, x, d))
  call check(d == n * (n + 1) * (2 * n + 1) / 6, 'a dot on the communicator of mpi_f08')

  call ok(plait_mpi_attach(ctx, MPI_COMM_SELF%MPI_VAL))
  call ok(plait_dot(ctx, x, x, d))
  call check(d == sum(x * x), 'a dot on the integer handle of MPI_COMM_SELF')

  call ok(plait_mpi_attach(ctx, MPI_COMM_WORLD%MPI_VAL))
  call ok(plait_set_reproducible(ctx, .true.))
  call ok(plait_reduce_defer(ctx))
  call ok(plait_asum(ctx, x, d))
  call ok(plait_nrm2(ctx, x, norm))
  call ok(plait_reduce_begin(ctx))
  call ok(plait_reduce_end(ctx))
  call check(d == n * (n + 1) / 2, 'a sum in the split form')
  call check(norm == sqrt(real(n * (n + 1) * (2 * n + 1) / 6, dp)), 'a norm in the split form')

  call check(plait_mpi_attach(ctx, MPI_COMM_NULL) == PLAIT_ERR_ARGUMENT, 'a null communicator')
  call plait_close(ctx)
  call MPI_Finalize()

contains

  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (.not. condition) error stop 'FAIL: ' // what
  end subroutine

  subroutine ok(status)
    integer, intent(in) :: status
    call check(status == PLAIT_OK, plait_last_error())
  end subroutine
end program
