! Drives the five operations as Neko does, with its globals and its bindings.
module neko
  use, intrinsic :: iso_c_binding
  implicit none
  integer, parameter :: rp = REAL_KIND
  type(c_ptr), bind(c) :: glb_ctx = c_null_ptr, glb_device_id = c_null_ptr
  type(c_ptr), bind(c) :: glb_cmd_queue = c_null_ptr

  interface
    subroutine opencl_opchsign(a1, a2, a3, gdim, n) bind(c)
      import
      type(c_ptr), value :: a1, a2, a3
      integer(c_int) :: gdim, n
    end subroutine
    subroutine opencl_opcolv(a1, a2, a3, c, gdim, n) bind(c)
      import
      type(c_ptr), value :: a1, a2, a3, c
      integer(c_int) :: gdim, n
    end subroutine
    subroutine opencl_opcolv3c(a1, a2, a3, b1, b2, b3, c, d, gdim, n) bind(c)
      import
      type(c_ptr), value :: a1, a2, a3, b1, b2, b3, c
      real(rp) :: d
      integer(c_int) :: gdim, n
    end subroutine
    subroutine opencl_opadd2cm(a1, a2, a3, b1, b2, b3, c, gdim, n) bind(c)
      import
      type(c_ptr), value :: a1, a2, a3, b1, b2, b3
      real(rp) :: c
      integer(c_int) :: gdim, n
    end subroutine
    subroutine opencl_opadd2col(a1, a2, a3, b1, b2, b3, c, gdim, n) bind(c)
      import
      type(c_ptr), value :: a1, a2, a3, b1, b2, b3, c
      integer(c_int) :: gdim, n
    end subroutine

    subroutine host_init() bind(c)
    end subroutine
    subroutine host_new_queue() bind(c)
    end subroutine
    subroutine host_finalize() bind(c)
    end subroutine
    type(c_ptr) function host_upload(data, size) bind(c)
      import
      real(rp), asynchronous :: data(*)
      integer(c_size_t), value :: size
    end function
    subroutine host_download(buffer, data, size) bind(c)
      import
      type(c_ptr), value :: buffer
      real(rp) :: data(*)
      integer(c_size_t), value :: size
    end subroutine
    subroutine host_check(ok, operation, gdim, n) bind(c)
      import
      logical(c_bool), value :: ok
      integer(c_int), value :: operation, gdim, n
    end subroutine
    integer(c_int) function check_summary() bind(c)
      import
    end function
  end interface
end module

program mathops
  use neko
  implicit none
  integer, parameter :: lengths(*) = [-1, 0, 1, 17, 4711]
  integer :: operation, i
  character(8) :: fault

  call get_command_argument(1, fault)
  if (fault /= '') call misuse()

  ! Neko's own tests make a new context for each case. Any gdim but 3 means 2.
  do operation = 1, 5
    call host_init()
    do i = 1, size(lengths)
      call try(operation, 3, lengths(i))
      call try(operation, 2, lengths(i))
      call host_new_queue()
    end do
    call try(operation, 4, 17)
    call host_finalize()
  end do
  if (check_summary() /= 0) error stop

contains

  ! Columns 1 to 3 are a, 4 to 6 are b, and 7 is c. Each has rows past n that must not change.
  subroutine try(operation, gdim, n)
    integer, intent(in) :: operation, gdim, n
    real(rp), parameter :: d = 1.0_rp / 42, s = -2.5_rp
    real(rp), asynchronous :: given(n + 5, 7)
    real(rp) :: want(n + 5, 7), got(n + 5, 7)
    type(c_ptr) :: buffers(7), v(7)
    integer :: i, k

    ! Small whole numbers make the sums exact, fused or not.
    given = reshape([(mod(37 * i, 101) - 50, i = 1, size(given))], shape(given))
    want = given
    do k = 1, merge(3, 2, gdim == 3)
      associate (a => want(:n, k), b => given(:n, 3 + k), c => given(:n, 7))
        if (operation == 1) a = -a
        if (operation == 2) a = a * c
        if (operation == 3) a = (b * c) * d
        if (operation == 4) a = a + b * s
        if (operation == 5) a = a + b * c
      end associate
    end do

    buffers = [(host_upload(given(1, k), (n + 5) * c_sizeof(d)), k = 1, 7)]
    v = buffers
    if (gdim == 2) v([3, 6]) = c_null_ptr
    select case (operation)
    case (1); call opencl_opchsign(v(1), v(2), v(3), gdim, n)
    case (2); call opencl_opcolv(v(1), v(2), v(3), v(7), gdim, n)
    case (3); call opencl_opcolv3c(v(1), v(2), v(3), v(4), v(5), v(6), v(7), d, gdim, n)
    case (4); call opencl_opadd2cm(v(1), v(2), v(3), v(4), v(5), v(6), s, gdim, n)
    case (5); call opencl_opadd2col(v(1), v(2), v(3), v(4), v(5), v(6), v(7), gdim, n)
    end select
    do k = 1, 7
      call host_download(buffers(k), got(1, k), (n + 5) * c_sizeof(d))
    end do
    call host_check(logical(all(got == want), c_bool), operation, gdim, n)
  end subroutine

  ! The call must not return: c is too short, or there is no queue.
  subroutine misuse()
    real(rp), save :: zeros(4) = 0
    type(c_ptr) :: v(3)
    call host_init()
    v = [(host_upload(zeros, merge(3, 4, i == 3) * c_sizeof(zeros(1))), i = 1, 3)]
    if (fault == 'closed') call host_finalize()
    call opencl_opcolv(v(1), v(2), c_null_ptr, v(3), 2, 4)
    stop
  end subroutine
end program
