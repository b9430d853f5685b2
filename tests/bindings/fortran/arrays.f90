! Ordinary arrays on the CPU, against Fortran's own array expressions.
module arrays
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

contains

  subroutine check_sections(ctx)
    type(plait_context), intent(in) :: ctx
    real(dp), target :: x(-3:96), y(100), want(100), m(10, 10), d
    type(plait_view) :: view
    integer :: i
    x = numbers(100)
    y = x**2
    want = y
    want(90:3:-3) = want(90:3:-3) + 2 * x(1:59:2)
    call ok(plait_axpy(ctx, 2.0_dp, x(1:59:2), y(90:3:-3)))
    call check(all(y == want), 'strided and reversed sections')
    m = reshape(x, shape(m))
    call ok(plait_dot(ctx, x=m(3, :), y=m(10:1:-1, 2) + 1, result=d))
    call check(d == sum(m(3, :) * (m(10:1:-1, 2) + 1)), 'a row, an expression and keywords')
    do i = 1, 5, 2
      d = 9
      call ok(plait_asum(ctx, y(1 + i:1), d))
      call check(d == 0, 'an empty section')
    end do

    view = plait_view(y(90:3:-3))
    call check(c_associated(view%data, c_loc(y(90))) .and. view%inc == -3 .and. view%length == 30, &
               'a section is not copied')
    ! Copies would not overlap.
    call refused(plait_copy(ctx, y(1:19:2), y(21:3:-2)), PLAIT_ERR_OVERLAP, 'overlaps')
    call through_dummy(y(100:1:-7))

  contains

    subroutine through_dummy(v)
      real(dp), intent(in) :: v(:)
      call ok(plait_dot(ctx, v, v(size(v):1:-1), d))
      call check(d == sum(v * v(size(v):1:-1)), 'an assumed-shape dummy')
    end subroutine
  end subroutine

  subroutine check_types(ctx)
    type(plait_context), intent(in) :: ctx
    type :: particle
      real(dp) :: mass, speed
    end type
    type(particle) :: p(3)
    real(sp) :: s(3)
    real(dp) :: d, h(5), d1, d2, x1
    complex(sp) :: c(2)
    complex(dp) :: z(2), w
    integer(c_int32_t) :: at
    integer(c_int64_t) :: wide_at
    s = [4097, -5000, 1]
    call ok(plait_dot(ctx, s(:1), s(:1), d))
    call check(d == 16785409, 'single vectors and a double result')
    call ok(plait_iamax(ctx, s, at))
    call ok(plait_iamin(ctx, s, wide_at))
    call check(at == 1 .and. wide_at == 2, 'positions count from 0')

    c = [(1, 2), (3, -4)]
    call ok(plait_scal(ctx, (0.0, 1.0), c))
    call ok(plait_convert(ctx, c, z(2:1:-1)))
    call ok(plait_dotu(ctx, z, z, w))
    call check(all(z == [(4, 3), (-2, 1)]) .and. w == sum(z * z), 'complex types')
    p = [particle(1, 2), particle(3, 4), particle(5, 6)]
    call ok(plait_scal(ctx, 2.0, p%speed))
    call check(all(p%mass == [1, 3, 5]) .and. all(p%speed == [4, 8, 12]), 'a component')

    d1 = 2; d2 = 2; x1 = 2; h = 9
    call ok(plait_rotmg(ctx, d1, d2, x1, 1.0_dp, h))
    call check(all(h == [real(dp) :: 0, 9, -0.5, 0.5, 9]) .and. x1 == 2.5, 'scalars alone')
  end subroutine

  subroutine check_batches(ctx)
    type(plait_context), intent(in) :: ctx
    real(dp), target :: m(7, 5), want(7, 5), u(2, 3, 4), sums(5), d
    integer(c_int64_t), target :: offsets(2)
    type(c_ptr), target :: columns(2)
    m = reshape(numbers(35), shape(m))
    want = m
    want(2:6:2, 5:1:-2) = want(2:6:2, 5:1:-2) * spread([2, 3, 4], 1, 3)
    call ok(plait_scal(ctx, [2.0, 3.0, 4.0], m(2:6:2, 5:1:-2)))
    call check(all(m == want), 'a scalar for each column of a section')
    call ok(plait_dot(ctx, m, m(:, 1), sums(5:1:-1)))
    call check(all(sums(5:1:-1) == matmul(m(:, 1), m)), 'a vector shared by the columns')
    call ok(plait_asum(ctx, plait_whole(m), d))
    call check(d == sum(abs(m)), 'a whole matrix')
    u = reshape(numbers(24), shape(u))
    call ok(plait_asum(ctx, u, sums(:4)))
    call check(all(sums(:4) == sum(sum(abs(u), 1), 1)), 'rank 3')

    offsets = [21, 7]
    columns = [c_loc(m(1, 4)), c_loc(m(1, 2))]
    call ok(plait_asum(ctx, plait_offsets(plait_view(m(:, 1)), c_loc(offsets), 2), sums(1:2)))
    call ok(plait_asum(ctx, plait_pointers(PLAIT_HOST, PLAIT_F64, c_loc(columns), 7, 2), sums(3:4)))
    call check(all(sums(:4) == sum(abs(m(:, [4, 2, 4, 2])), 1)), 'tables')
  end subroutine

  subroutine check_lists(ctx)
    type(plait_context), intent(in) :: ctx
    real(dp), target :: v(9, 50), want(9, 50), u(9), w(9), h(50)
    integer :: k
    v = reshape(numbers(size(v)), shape(v))
    u = numbers(9)
    do k = 0, 50, 10
      call ok(plait_mdot(ctx, v(:, :k), u, h(:k)))
      call check(all(h(:k) == matmul(u, v(:, :k))), 'columns as a list')
    end do
    w = -u
    want = v
    want(:, 3) = v(:, 3) + 2 * u
    want(:, 1) = v(:, 1) + 2 * w
    call ok(plait_field_add_scaled(ctx, v(:, 3:1:-2), [plait_view(u), plait_view(w)], 2.0))
    call check(all(v == want), 'an array of views as a list')
  end subroutine

  subroutine check_matrices(ctx)
    type(plait_context), intent(in) :: ctx
    real(dp), target :: x(7, 6), y(7, 5), want(7, 5), a(5, 6), v(7, 2, 3), sums(2, 3)
    type(plait_view) :: views(2, 3)
    type(plait_kernel) :: kernel
    integer :: j, k
    x = reshape(numbers(size(x)), shape(x))
    y = reshape(numbers(size(y)), shape(y))**2
    call ok(plait_block_dot(ctx, x, y, a))
    call check(all(a == matmul(transpose(y), x)), 'a(k, j) is the result [j, k]')
    want = y + matmul(x, transpose(a))
    call ok(plait_block_axpy(ctx, a, x, y))
    call check(all(y == want), 'a(k, j) is the scalars [j, k]')
    call refused(plait_block_axpy(ctx, a(:4, :), x, y(:, :4)), PLAIT_ERR_ARGUMENT, 'evenly spaced')

    v = reshape(numbers(size(v)), shape(v))
    views = reshape([((plait_view(v(:, k, j)), k = 1, 2), j = 1, 3)], shape(views))
    call ok(plait_compile(ctx, 'kernel each(in v[j, k], in w[k]) -> (s[j, k]) {' // &
                          's[j, k] = sum(v[j, k] * w[k]) }', kernel))
    call ok(plait_run(ctx, kernel, views, views(:, 1), plait_whole(sums)))
    call check(all(sums == sum(v * spread(v(:, :, 1), 3, 3), 1)), 'views(k, j) is a list [j, k]')
    sums = 0
    call ok(plait_run(ctx, kernel, v, v(:, :, 2), sums))
    call check(all(sums == sum(v * spread(v(:, :, 2), 3, 3), 1)), 'v(:, k, j) is one too')
    call plait_kernel_free(kernel)
  end subroutine

  subroutine check_indices(ctx)
    type(plait_context), intent(in) :: ctx
    real(dp) :: x(5), y(3)
    integer, target :: i(3)
    type(plait_view) :: bare
    x = numbers(5)
    i = [4, 1, 4]
    call ok(plait_gather(ctx, i, x, y))
    call check(all(y == x(i)), 'the indices of an array count from 1')
    call ok(plait_gather(ctx, [5_c_int64_t, 2_c_int64_t], x, y(3:1:-2)))
    call check(y(3) == x(5) .and. y(1) == x(2), '64-bit indices')
    bare = plait_view(i)
    call ok(plait_gather(ctx, bare, x, y))
    call check(all(y == x(i + 1)), 'those of a view count from 0')
    call ok(plait_gather(ctx, plait_from_one(bare), x, y))
    call check(all(y == x(i)), 'or from 1')
    call refused(plait_gather(ctx, [1, 0, 1], x, y), PLAIT_ERR_ARGUMENT, "'i'")
    call refused(plait_gather(ctx, [1, 6, 1], x, y), PLAIT_ERR_ARGUMENT, "'i'")
    call check(all(y == x(i)), 'an index out of range changes nothing')
  end subroutine

  subroutine check_modes(ctx)
    type(plait_context), intent(in) :: ctx
    real(dp), target :: x(300), d
    real(dp), allocatable, target :: long(:)
    type(plait_kernel) :: kernel
    allocate (long(20000), source=1.0_dp)
    call ok(plait_set_deferred(ctx, .true.))
    call ok(plait_scal(ctx, 3.0_dp, long))
    call check(long(1) == 1, 'a deferred call waits')
    call ok(plait_flush(ctx))
    call check(long(1) == 3, 'a flush runs it')
    call ok(plait_prepare_deferred(ctx))
    call ok(plait_set_deferred(ctx, .false.))

    call ok(plait_compile(ctx, 'kernel number(out x) { x = position }', kernel))
    call ok(plait_set_position_offset(ctx, 1))
    call ok(plait_run(ctx, kernel, x))
    call check(x(1) == 1 .and. x(300) == 300, 'positions count from the offset')
    call ok(plait_set_position_offset(ctx, 0))
    call plait_kernel_free(kernel)

    x = [spread(2.0_dp**60, 1, 100), spread(1.0_dp, 1, 100), spread(-2.0_dp**60, 1, 100)]
    call ok(plait_set_reproducible(ctx, .true.))
    call ok(plait_dot(ctx, x, spread(1.0_dp, 1, 300), d))
    call check(d == 100, 'a reproducible sum keeps the small terms')
    call ok(plait_set_reproducible(ctx, .false.))
    call ok(plait_dot(ctx, x, spread(1.0_dp, 1, 300), d))
    call check(d /= 100, 'a plain one loses them')

    call ok(plait_reduce_defer(ctx))
    call ok(plait_asum(ctx, x(101:150), d))
    call ok(plait_reduce_begin(ctx))
    call ok(plait_reduce_end(ctx))
    call check(d == 50, 'the split form')
    call refused(plait_reduce_end(ctx), PLAIT_ERR_ARGUMENT, 'plait_reduce_end')
  end subroutine

  subroutine check_refusals(ctx)
    type(plait_context), intent(in) :: ctx
    real(dp), target :: x(6), u(3, 3, 2), d
    type(c_ptr) :: bare
    bare = c_loc(x)
    x = 1
    u = 1
    call refused(plait_axpy(ctx, 2.0, u(:, 1, 1), x), PLAIT_ERR_ARGUMENT, '''y'' has length 6')
    call refused(plait_scal(ctx, 2, x), PLAIT_ERR_TYPE, '''a'' has type integer(4)')
    call refused(plait_scal(ctx, .true., x), PLAIT_ERR_TYPE, 'is not real, complex')
    call refused(plait_scal(ctx, 2.0, bare), PLAIT_ERR_TYPE, 'is not real, complex')
    call refused(plait_field_neg(ctx, x), PLAIT_ERR_ARGUMENT, 'must be a list')
    call refused(plait_asum(ctx, plait_at(plait_view(x), 7), d), PLAIT_ERR_ARGUMENT, 'bounds')
    call refused(plait_asum(ctx, plait_at(plait_view(x), 1.0), d), PLAIT_ERR_ARGUMENT, 'bounds')
    call refused(plait_scal(ctx, 2.0, plait_split(plait_view(x), 4)), PLAIT_ERR_ARGUMENT, 'divide')
    call assumed_size(x)
    call check(all(x == 1) .and. all(u == 1), 'a refused call changes nothing')

  contains

    subroutine assumed_size(v)
      real(dp) :: v(*)
      call refused(plait_scal(ctx, 2.0, v), PLAIT_ERR_ARGUMENT, 'assumed-size')
    end subroutine
  end subroutine
end module
