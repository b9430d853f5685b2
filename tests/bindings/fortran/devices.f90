! Memory of the context's device, and a formula compiled at run time.
module devices
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

contains

  subroutine check_memory(ctx, device)
    type(plait_context), intent(in) :: ctx
    character(*), intent(in) :: device
    character, parameter :: nl = new_line('a')
    type(plait_kernel), allocatable :: kernels(:)
    real(dp) :: m(20, 3), want(20, 3), flat(60), sums(3), d
    type(plait_view) :: x, y, scalars, held
    type(plait_kernel) :: kernel
    type(plait_bound) :: bound
    real(dp), target, volatile :: a, total
    character(:), allocatable :: engine
    integer :: memory

    m = reshape(numbers(60), shape(m))
    call ok(plait_alloc(ctx, PLAIT_F64, 60, x))
    call ok(plait_alloc(ctx, PLAIT_F64, 60_c_int64_t, y))
    call ok(plait_alloc(ctx, PLAIT_F64, 2, scalars))
    call ok(plait_transfer(ctx, m, x))
    call ok(plait_transfer(ctx, x, y))
    call ok(plait_transfer(ctx, [0.0_dp, 3.0_dp], scalars))

    ! A program's own memory is a bare c_ptr.
    memory = merge(PLAIT_CL_MEM, PLAIT_DEVICE_POINTER, device == 'opencl')
    held = plait_vector(merge(PLAIT_HOST, memory, device == 'cpu'), PLAIT_F64, y%data, 60)
    call ok(plait_axpy(ctx, plait_at(scalars, 2), plait_section(x, 60, 22, -2), &
                       plait_section(held, 21, 40)))
    flat = numbers(60)
    want = m
    want(:, 2) = m(:, 2) + 3 * flat(60:22:-2)
    call ok(plait_dot(ctx, plait_split(y, 3), plait_batch(plait_section(x, 1, 20), 3, 20), sums))
    call check(all(sums == sum(want * m, 1)), 'a batch with its results on the host')
    call ok(plait_dot(ctx, x, y, plait_at(scalars, 1)))
    call ok(plait_wait(ctx))
    call ok(plait_transfer(ctx, plait_at(scalars, 1), d))
    call check(d == sum(want * m), 'a result on the device')

    call refused(plait_compile(ctx, 'kernel k(inout x) {' // nl // 'x = z }', kernel), &
                 PLAIT_ERR_FORMULA, ':2:5: unknown name')
    call ok(plait_compile(ctx, 'kernel step(scalar a, in x, inout y) -> (s) {' // nl // &
                          'y = y * x + a; s = sum(y) }', kernel))
    call ok(plait_prepare(ctx, kernel, 0.5, x, y, d))
    call ok(plait_run(ctx, kernel, 0.5, x, y, d))
    call refused(plait_run(ctx, kernel, 0.5, x, y), PLAIT_ERR_ARGUMENT, '3')
    want = want * m + 0.5
    call check(d == sum(want), 'the result of a compiled formula')
    call ok(plait_bind(ctx, kernel, bound, a, x, y, total))
    a = 2
    call ok(plait_bound_run(bound))
    engine = plait_bound_engine(bound)
    call check(engine == device .or. engine == 'interpreter: PLAIT_CC is none', engine)
    call plait_bound_free(bound)
    call plait_kernel_free(kernel)
    want = want * m + 2
    call ok(plait_transfer(ctx, y, m))
    call check(all(m == want) .and. total == sum(want), 'a bound call')

    call refused(plait_compile_all(ctx, 'kernel a(out x) { x = z }', kernels), PLAIT_ERR_FORMULA, 'z')
    call check(size(kernels) == 0, 'no kernels after a failure')
    call ok(plait_compile_all(ctx, 'const c = 2.0d0; kernel a(out x) { x = c }' // nl // &
                              'kernel b(inout x) { x = x**c + 1 }', kernels))
    call ok(plait_run(ctx, kernels(1), y))
    call ok(plait_run(ctx, kernels(2), y))
    call ok(plait_transfer(ctx, y, m))
    want = 5
    call check(size(kernels) == 2 .and. all(m == want), 'two kernels from one text')

    call refused(plait_find_builtin('abacus', kernel), PLAIT_ERR_ARGUMENT, 'abacus')
    call ok(plait_find_builtin('dot  ', kernel))
    call ok(plait_bind(ctx, kernel, bound, x, x, total))
    call ok(plait_bound_run(bound))
    call check(total == sum(flat**2), 'a bound built-in')
    call plait_bound_free(bound)

    call refused(plait_transfer(ctx, m(1, :2), scalars), PLAIT_ERR_ARGUMENT, 'contiguous')
    if (device /= 'cpu') then
      call refused(plait_scal(ctx, 2.0, m), PLAIT_ERR_ARGUMENT, 'host')
      call ok(plait_field_neg(ctx, [x, y]))
      call ok(plait_transfer(ctx, y, m))
      call check(all(m == -want), 'a list of device vectors')
    end if
    call ok(plait_free(ctx, x))
    call ok(plait_free(ctx, y))
    call ok(plait_free(ctx, scalars))
    call check(.not. c_associated(x%data), 'a freed view is cleared')
  end subroutine
end module
