! A user's kernels from Fortran: those with awkward names, and those with lists and indices.
program kernels
  use checks
  use plait_kernels_names
  use plait_kernels_solver
  implicit none
  type(plait_context) :: ctx, closed
  real(dp) :: one(2) = 1, two(2) = 2, y(2) = [0, 100], x(9, 6), z(9, 5), a(5, 6), moved

  call ok(plait_open('cpu', ctx))
  call ok(plait_user_int(ctx, double=10.0_dp, x=two, arg3=one, arg4=y))
  call ok(plait_user_open(ctx, errno=y))
  call ok(plait_user_axpy(ctx, y))
  call ok(plait_user4(ctx, y))
  call ok(plait_user_open_f64(ctx, y))
  call ok(plait_user__(ctx, one, one, one, one, two, y))
  call ok(plait_user_end(ctx, one, one, one, two, two, function=y))
  call ok(plait_user8(ctx, two, y))
  call ok(plait_user9(ctx, y))
  call check(all(y == ([0, 100] + 19 + 1 + 2 + 3 + 4 + 6 + 7 + 2) * 2), 'awkward names')

  y = [4, 8]
  call ok(plait_user_relax(ctx, 0.5_dp, two, y(2:1:-1), moved))
  call check(all(y == [3, 5]) .and. moved == 10, 'a section and a result')
  x = reshape(numbers(size(x)), shape(x))
  a = reshape(numbers(size(a)), shape(a))
  call ok(plait_user_mix(ctx, a, x, z))
  call check(all(z == 2 * (1 + matmul(x, transpose(a)))), 'a(k, j) is a[j, k]')
  z = 0
  call ok(plait_user_add_rows(ctx, reshape(x, [9, 2, 3]), z(:, :2)))
  call check(all(z(:, :2) == x(:, 1:2) + x(:, 3:4) + x(:, 5:6)), 'v(:, k, j) is v[j, k]')
  call ok(plait_user_pick(ctx, [9, 1], x(:, 1), y))
  call check(all(y == x([9, 1], 1)), 'indices count from 1')
  call refused(plait_user_pick(ctx, [0, 1], x(:, 1), y), PLAIT_ERR_ARGUMENT, 'plait_pick')
  call refused(plait_user_open(closed, y), PLAIT_ERR_ARGUMENT, '''ctx'' is null')
  call plait_close(ctx)
  call report()
end program
