! Arrays of sites, and block fixed point.
module sites
  use, intrinsic :: iso_c_binding, only: c_int16_t
  use checks
  implicit none

contains

  subroutine check_sites(ctx)
    type(plait_context), intent(in) :: ctx
    integer, parameter :: n = 20
    type(plait_kernel) :: move
    real(dp), target :: x(3, n), v(4, n), apart(n, 3), flat(3 * n), many(3, n, 2)
    real(dp) :: before(3, n), m(n), masses(n, 2), energy, energies(2)

    call ok(plait_compile(ctx, 'kernel move(inout x[3], in v[3], in m) -> (e) {' // &
        'x += m * v; x[2] = 7; e = sum(m * total(v * v)) }', move))
    m = numbers(n)
    v = reshape(numbers(4 * n), shape(v))
    before = reshape(numbers(3 * n), shape(x))
    x = before
    apart = transpose(before)
    flat = reshape(apart, shape(flat))
    before = before + spread(m, 1, 3) * v(2:4, :)
    before(3, :) = 7

    call ok(plait_run(ctx, move, x, v(2:4, :), m, energy))
    call check(all(x == before), 'x(3, n)')
    call check(energy == sum(m * sum(v(2:4, :)**2, 1)), 'the energy')
    call ok(plait_run(ctx, move, apart, v(2:4, :), m, energy))
    call check(all(apart == transpose(before)), 'x(n, 3)')
    call ok(plait_run(ctx, move, plait_apart(plait_view(flat), 3), v(2:4, :), m, energy))
    call check(all(reshape(flat, shape(apart)) == apart), 'plait_apart')

    many = 0
    masses(:, 1) = m
    masses(:, 2) = 2 * m
    call ok(plait_run(ctx, move, many, v(2:4, :), masses, energies))
    call check(all(energies == [energy, 2 * energy]), 'the energies of a batch')
    call check(all(many(1, :, 2) == 2 * m * v(2, :)), 'x(3, n, 2)')

    call refused(plait_run(ctx, move, x, v, m, energy), PLAIT_ERR_ARGUMENT, &
        '''v'' has sites of 4 components, but is declared as v[3]')
    call refused(plait_run(ctx, move, x(:, 2:), v(2:4, :), m, energy), PLAIT_ERR_ARGUMENT, &
        '''v'' has 20 sites of 3 components, but ''x'' has 19 sites')
    call plait_kernel_free(move)
  end subroutine

  subroutine check_fixed_point(ctx)
    type(plait_context), intent(in) :: ctx
    integer(c_int16_t), target :: integers(6, 2)
    real(sp), target :: scales(2)
    complex(sp) :: z(6), back(6)
    type(plait_view) :: fixed

    z = [(32767, -3), (0.5, 1.5), (2.5, 0), (0, 0), (0, 0), (0, 0)]
    fixed = plait_fixed(integers, scales, 3, complex=.true.)
    call ok(plait_convert(ctx, z, fixed))
    call check(all(integers(:, 1) == [32767, -3, 0, 2, 2, 0]), 'ties go to even')
    call check(all(scales == [1, 0]), 'the scales')
    call ok(plait_convert(ctx, fixed, back))
    call check(back(2) == (0, 2) .and. back(4) == 0, 'unpacking')
    call ok(plait_scal(ctx, 2.0, plait_fixed(integers, scales, 6)))
    call check(scales(1) == 2, 'a real vector')
  end subroutine
end module
