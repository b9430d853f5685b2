! Sections of any rank as grids, against Fortran's own array expressions.
module grids
  use, intrinsic :: iso_c_binding
  use checks
  implicit none
  integer, parameter :: n = 4

contains

  subroutine check_grids(ctx)
    type(plait_context), intent(in) :: ctx
    real(dp), target :: u(0:n+1, 0:n+1, 0:n+1), v(0:n+1, 0:n+1, 0:n+1), want(0:n+1, 0:n+1, 0:n+1)
    real(dp), target :: five(3, 3, 3, 3, 2), basis(n + 1, n + 1, n, 3), sums(n), d
    type(plait_kernel) :: kernel
    type(plait_bound) :: bound
    integer :: k
    u = reshape(numbers(size(u)), shape(u))
    v = u**2
    want = v
    want(1:n, 1:n, 1:n) = v(1:n, 1:n, 1:n) + 2 * u(n:1:-1, 2:, 1:n)
    call ok(plait_axpy(ctx, 2d0, u(n:1:-1, 2:, 1:n), v(1:n, 1:n, 1:n)))
    call check(all(v == want), 'an update of an interior')
    call ok(plait_dot(ctx, u(1:n, 1:n, 1:n), v(1:n, 1:n, n:1:-1), d))
    call check(d == sum(u(1:n, 1:n, 1:n) * v(1:n, 1:n, n:1:-1)), 'one result is the total')
    call ok(plait_asum(ctx, u(::2, 1:n, 3), d))
    call check(d == sum(abs(u(::2, 1:n, 3))), 'the total of a plane')
    call ok(plait_asum(ctx, u, d))
    call check(d == sum(abs(u)), 'the total of a whole array')
    call ok(plait_asum(ctx, u(1:n, 1:n, 1:0), d))
    call check(d == 0, 'the total of nothing')
    call ok(plait_asum(ctx, u(1:n, 1:n, 1:n), sums))
    call check(all(sums == sum(sum(abs(u(1:n, 1:n, 1:n)), 1), 1)), 'a result for each plane')
    call ok(plait_axpy(ctx, -1d0, u(1:n, 1:n, 0:0), v(1:n, 1:n, 0:0)))
    call check(all(v(1:n, 1:n, 0) == want(1:n, 1:n, 0) - u(1:n, 1:n, 0)), 'one plane')

    five = reshape(numbers(size(five)), shape(five))
    d = sum(five) + sum(five(:2, :2, :2, :2, :))
    call ok(plait_scal(ctx, 2d0, five(:2, :2, :2, :2, :)))
    call check(sum(five) == d, 'rank 5 is a batch of grids')
    basis = reshape(numbers(size(basis)), shape(basis))
    call ok(plait_mdot(ctx, basis(:n, 2:, :, :), u(1:n, 1:n, 1:n), sums(:3)))
    call check(all(sums(:3) == [(sum(basis(:n, 2:, :, k) * u(1:n, 1:n, 1:n)), k = 1, 3)]), &
               'a list of sections')

    call ok(plait_find_builtin('asum', kernel))
    call ok(plait_bind(ctx, kernel, bound, u(1:n, 1:n, 1:n), d))
    call ok(plait_asum(ctx, u(:2, :, :), sums(1)))
    u = -3
    call ok(plait_bound_run(bound))
    call check(d == 3 * n**3, 'a bound call keeps its shape')
    call plait_bound_free(bound)
  end subroutine

  subroutine check_stencil(ctx)
    type(plait_context), intent(in) :: ctx
    real(dp) :: p(0:n+1, 0:n), q(n, n)
    type(plait_kernel) :: kernel
    integer :: i, j
    p = reshape(numbers(size(p)), shape(p))
    call ok(plait_compile(ctx, 'kernel k(in p, out q) { q = shift(p, 1, 0) - shift(p, -1, -1) }', &
                          kernel))
    call ok(plait_run(ctx, kernel, p, q))
    call check(all(q == p(2:, 1:) - p(:n-1, :n-1)), 'neighbours')
    call refused(plait_run(ctx, kernel, p(1:, :), q), PLAIT_ERR_ARGUMENT, 'along dimension 1')
    call plait_kernel_free(kernel)
    call ok(plait_compile(ctx, 'kernel k(out q) { q = position(0) + 10 * position(1) }', kernel))
    call ok(plait_run(ctx, kernel, q))
    call check(all(q == reshape([((i + 10 * j, i = 0, n - 1), j = 0, n - 1)], [n, n])), 'coordinates')
    call plait_kernel_free(kernel)
    call ok(plait_compile(ctx, 'kernel k(out q) { q = position }', kernel))
    call ok(plait_run(ctx, kernel, q))
    call check(q(n, n) == n * n - 1, 'an array is no batch for a formula with position')
    call plait_kernel_free(kernel)
  end subroutine

  subroutine check_messages(ctx)
    type(plait_context), intent(in) :: ctx
    real(dp), target :: u(n, n, n), x(n), y(n - 1), h(2), d
    u = 1
    call refused(plait_dot(ctx, u(2:, :, :), u(:, 2:, :), d), PLAIT_ERR_ARGUMENT, &
                 "'y' has the shape 4 x 3 x 4, but 'x' has the shape 3 x 4 x 4")
    call refused(plait_axpy(ctx, 2.0, real(u, sp), u), PLAIT_ERR_TYPE, &
                 "'y' has type real(8), but 'x' has type real(4)")
    call refused(plait_mdot(ctx, [plait_view(x), plait_view(y)], x, h), PLAIT_ERR_ARGUMENT, &
                 "(member 2) has length 3")
    call refused(plait_gather(ctx, [1, 2, 9], x, y), PLAIT_ERR_ARGUMENT, 'holds 9 at position 3')
    call assumed_size(u)

  contains

    subroutine assumed_size(v)
      real(dp) :: v(n, *)
      call refused(plait_asum(ctx, v, d), PLAIT_ERR_ARGUMENT, 'assumed-size')
    end subroutine
  end subroutine

  subroutine check_grid_views(ctx)
    type(plait_context), intent(in) :: ctx
    real(dp) :: u(n + 2, n + 3), d
    type(plait_shape), target :: part
    type(plait_view) :: v
    u = reshape(numbers(size(u)), shape(u))
    call ok(plait_alloc(ctx, PLAIT_F64, size(u), v))
    call ok(plait_transfer(ctx, u, v))
    part = plait_subgrid(plait_interior(plait_dense(shape(u)), 1), 2, n, 1, -2)
    call ok(plait_asum(ctx, plait_grid(v, part), d))
    call check(d == sum(abs(u(2:n+1, n+1:2:-2))), 'a grid on the device')
    part = plait_subgrid(part, 1, 2, n + 1)
    call refused(plait_asum(ctx, plait_grid(v, part), d), PLAIT_ERR_ARGUMENT, 'plait_subgrid')
    call ok(plait_free(ctx, v))
  end subroutine
end module
