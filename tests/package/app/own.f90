program own
  use plait
  use plait_kernels_own
  implicit none
  type(plait_context) :: ctx
  double precision :: y(3) = [1d20, 0d0, 0d0], total
  if (plait_open('cpu', ctx) /= PLAIT_OK) error stop plait_last_error()
  if (plait_user_rounded(ctx, [1d0, 2d0, 3d0], y, total) /= PLAIT_OK) error stop plait_last_error()
  call plait_close(ctx)
  if (total /= 5) error stop 'a wrong total'
end program
