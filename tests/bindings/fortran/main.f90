! Usage: fortran_module cpu|opencl|cuda
program main
  use arrays
  use devices
  use grids
  use sites
  implicit none
  type(plait_context) :: ctx, other
  character(16) :: device
  integer :: status

  call get_command_argument(1, device)
  status = plait_open(device, ctx)
  if (status == PLAIT_ERR_NO_DEVICE) then
    print '(2a)', 'SKIP: ', plait_last_error()
    stop 77
  end if
  call ok(status)
  call check(index(plait_device_name(ctx), trim(device) // ': ') == 1, 'the name of the device')
  call refused(plait_open('abacus', other), PLAIT_ERR_ARGUMENT, 'abacus')
  call check(plait_device_name(other) == '', 'the name of no device')
  call refused(plait_wait(other), PLAIT_ERR_ARGUMENT, '''ctx'' is null')
  call refused(plait_open_opencl(c_null_ptr, other), PLAIT_ERR_ARGUMENT, '''queue'' is null')

  if (device == 'cpu') then
    call ok(plait_set_threads(2))
    call check_sections(ctx)
    call check_types(ctx)
    call check_batches(ctx)
    call check_lists(ctx)
    call check_matrices(ctx)
    call check_indices(ctx)
    call check_sites(ctx)
    call check_fixed_point(ctx)
    call check_modes(ctx)
    call check_refusals(ctx)
    call check_grids(ctx)
    call check_stencil(ctx)
    call check_messages(ctx)
  end if
  call check_memory(ctx, device)
  call check_grid_views(ctx)
  call plait_close(ctx)
  call report()
end program
