! Plait for Fortran. Each function is that of <plait/plait.h> with the same name, but a kernel's
! arguments may also be scalars, arrays and sections. docs/guide/fortran.md has the rules.
module plait
  use, intrinsic :: iso_c_binding
  implicit none
  private

  public :: plait_open, plait_open_opencl, plait_set_queue, plait_wait, plait_close
  public :: plait_set_threads, plait_device_name, plait_last_error
  public :: plait_alloc, plait_free, plait_transfer
  public :: plait_compile, plait_compile_all, plait_find_builtin, plait_kernel_free
  public :: plait_bound_run, plait_bound_engine, plait_bound_free
  public :: plait_whole, plait_vector, plait_section, plait_at, plait_batch, plait_split
  public :: plait_pointers, plait_offsets, plait_from_one
  public :: plait_dense, plait_subgrid, plait_interior, plait_grid
  public :: plait_sites, plait_interleaved, plait_apart, plait_fixed
  public :: plait_set_position_offset
  public :: plait_set_deferred, plait_flush, plait_prepare_deferred
  public :: plait_set_reproducible, plait_reduce_defer, plait_reduce_begin, plait_reduce_end

  integer(c_int), parameter, public :: PLAIT_OK = 0, PLAIT_ERR_ARGUMENT = 1, PLAIT_ERR_TYPE = 2, &
      PLAIT_ERR_OVERLAP = 3, PLAIT_ERR_FORMULA = 4, PLAIT_ERR_MEMORY = 5, &
      PLAIT_ERR_NO_DEVICE = 6, PLAIT_ERR_UNSUPPORTED = 7, PLAIT_ERR_DEVICE = 8, &
      PLAIT_ERR_EXCHANGE = 9
  integer(c_int), parameter, public :: PLAIT_F16 = 1, PLAIT_BF16 = 2, PLAIT_F32 = 3, &
      PLAIT_F64 = 4, PLAIT_C16 = 5, PLAIT_CBF16 = 6, PLAIT_C32 = 7, PLAIT_C64 = 8, &
      PLAIT_I32 = 9, PLAIT_I64 = 10, PLAIT_Q16 = 11, PLAIT_Q8 = 12, PLAIT_CQ16 = 13, PLAIT_CQ8 = 14
  integer(c_int), parameter, public :: PLAIT_HOST = 1, PLAIT_DEVICE_POINTER = 2, PLAIT_CL_MEM = 3
  integer(c_int8_t), parameter :: single = 1, strided = 2, pointers = 3, offsets = 4

  ! A type of one pointer is passed as the pointer is.
  type, bind(c), public :: plait_context
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c), public :: plait_kernel
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c), public :: plait_bound
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! The layout of <plait/view.h>, which is frozen.
  type, bind(c), public :: plait_view
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: offset = 0, length = 0, inc = 1, count = 1, stride = 0
    type(c_ptr) :: offsets = c_null_ptr
    real(c_double) :: value(2) = 0
    integer(c_int8_t) :: type = 0, memory = 0, layout = 0, base = 0
    integer(c_int32_t) :: reserved32 = 0
    integer(c_int64_t) :: reserved(2) = 0
  end type

  ! That of <plait/grid.h>.
  type, bind(c), public :: plait_shape
    integer(c_int64_t) :: axes = 0, first = 0, extent(4) = 0, stride(4) = 0
  end type

  ! The view that a kernel would take of an array, which must be a TARGET.
  interface plait_view
    type(plait_view) function view_of(array) bind(c, name='plait_fortran_view')
      import
      type(*), dimension(..), target :: array
    end function
  end interface

  interface
    ! All elements of an array of any rank, as one vector. The array must be a TARGET.
    type(plait_view) function plait_whole(array) bind(c, name='plait_fortran_whole')
      import
      type(*), dimension(..), target :: array
    end function

    ! The shape without `ghosts` layers of points at both ends of every dimension.
    type(plait_shape) function plait_interior(shape, ghosts) bind(c, name='plait_fortran_interior')
      import
      type(plait_shape), value :: shape
      integer(c_int), value :: ghosts
    end function

    ! The points of `shape` in `v`. The view points to `shape`, which must be a TARGET.
    type(plait_view) function plait_grid(v, shape) bind(c, name='plait_fortran_grid')
      import
      type(plait_view), value :: v
      type(plait_shape), intent(in), target :: shape
    end function

    type(plait_shape) function c_dense(axes, extents) bind(c, name='plait_fortran_dense')
      import
      integer(c_int), value :: axes
      integer(c_int64_t), intent(in) :: extents(*)
    end function

    type(plait_shape) function c_subgrid(shape, axis, first, extent, step) &
        bind(c, name='plait_fortran_subgrid')
      import
      type(plait_shape), intent(in) :: shape
      integer(c_int), value :: axis
      integer(c_int64_t), value :: first, extent, step
    end function

    ! The elements of `v` as sites: x y z x y z.
    type(plait_view) function plait_interleaved(v, components) &
        bind(c, name='plait_fortran_interleaved')
      import
      type(plait_view), intent(in) :: v
      integer(c_int), value :: components
    end function

    ! The same for x x y y z z.
    type(plait_view) function plait_apart(v, components) bind(c, name='plait_fortran_apart')
      import
      type(plait_view), intent(in) :: v
      integer(c_int), value :: components
    end function

    type(plait_view) function c_fixed(integers, scales, components, pairs) &
        bind(c, name='plait_fortran_fixed')
      import
      type(*), dimension(..), target :: integers, scales
      integer(c_int), value :: components, pairs
    end function

    integer(c_int) function plait_transfer(ctx, from, to) bind(c, name='plait_fortran_transfer')
      import
      type(plait_context), value :: ctx
      type(*), dimension(..), intent(in) :: from
      type(*), dimension(..) :: to
    end function

    integer(c_int) function plait_open_opencl(queue, ctx) bind(c)
      import
      type(c_ptr), value :: queue
      type(plait_context), intent(out) :: ctx
    end function

    integer(c_int) function plait_set_queue(ctx, queue) bind(c)
      import
      type(plait_context), value :: ctx
      type(c_ptr), value :: queue
    end function

    integer(c_int) function plait_wait(ctx) bind(c)
      import
      type(plait_context), value :: ctx
    end function

    integer(c_int) function plait_reduce_defer(ctx) bind(c)
      import
      type(plait_context), value :: ctx
    end function

    integer(c_int) function plait_reduce_begin(ctx) bind(c)
      import
      type(plait_context), value :: ctx
    end function

    integer(c_int) function plait_reduce_end(ctx) bind(c)
      import
      type(plait_context), value :: ctx
    end function

    subroutine plait_close(ctx) bind(c)
      import
      type(plait_context), value :: ctx
    end subroutine

    integer(c_int) function plait_set_threads(threads) bind(c)
      import
      integer(c_int), value :: threads
    end function

    integer(c_int) function plait_free(ctx, vector) bind(c)
      import
      type(plait_context), value :: ctx
      type(plait_view), intent(inout) :: vector
    end function

    subroutine plait_kernel_free(kernel) bind(c)
      import
      type(plait_kernel), value :: kernel
    end subroutine

    integer(c_int) function plait_bound_run(bound) bind(c)
      import
      type(plait_bound), value :: bound
    end function

    subroutine plait_bound_free(bound) bind(c)
      import
      type(plait_bound), value :: bound
    end subroutine

    type(c_ptr) function c_bound_engine(bound) bind(c, name='plait_bound_engine')
      import
      type(plait_bound), value :: bound
    end function

    integer(c_int) function c_open(device, ctx) bind(c, name='plait_open')
      import
      character(kind=c_char), intent(in), optional :: device(*)
      type(plait_context), intent(inout) :: ctx
    end function

    integer(c_int) function c_set_position_offset(ctx, offset) &
        bind(c, name='plait_set_position_offset')
      import
      type(plait_context), value :: ctx
      integer(c_int64_t), value :: offset
    end function

    integer(c_int) function c_set_deferred(ctx, on) bind(c, name='plait_set_deferred')
      import
      type(plait_context), value :: ctx
      integer(c_int), value :: on
    end function

    integer(c_int) function plait_flush(ctx) bind(c)
      import
      type(plait_context), value :: ctx
    end function

    integer(c_int) function plait_prepare_deferred(ctx) bind(c)
      import
      type(plait_context), value :: ctx
    end function

    integer(c_int) function c_set_reproducible(ctx, on) bind(c, name='plait_set_reproducible')
      import
      type(plait_context), value :: ctx
      integer(c_int), value :: on
    end function

    integer(c_int) function c_alloc(ctx, type, length, vector) bind(c, name='plait_alloc')
      import
      type(plait_context), value :: ctx
      integer(c_int), value :: type
      integer(c_int64_t), value :: length
      type(plait_view), intent(inout) :: vector
    end function

    integer(c_int) function c_compile(ctx, formula, file, kernel) bind(c, name='plait_compile')
      import
      type(plait_context), value :: ctx
      character(kind=c_char), intent(in) :: formula(*)
      type(c_ptr), value :: file
      type(plait_kernel), intent(inout) :: kernel
    end function

    integer(c_int) function c_compile_all(ctx, text, file, kernels, capacity, count) &
        bind(c, name='plait_compile_all')
      import
      type(plait_context), value :: ctx
      character(kind=c_char), intent(in) :: text(*)
      type(c_ptr), value :: file, kernels
      integer(c_int), value :: capacity
      integer(c_int), intent(inout) :: count
    end function

    integer(c_int) function c_find_kernel(name, kernel) bind(c, name='plait_find_kernel')
      import
      character(kind=c_char), intent(in) :: name(*)
      type(plait_kernel), intent(inout) :: kernel
    end function

    type(c_ptr) function c_get_info(ctx) bind(c, name='plait_get_info')
      import
      type(plait_context), value :: ctx
    end function

    type(c_ptr) function c_last_error() bind(c, name='plait_fortran_last_error')
      import
    end function

    integer(c_size_t) function strlen(string) bind(c)
      import
      type(c_ptr), value :: string
    end function
  end interface

  ! plait_run, plait_prepare, plait_bind, and a function for each formula in kernels/.
  include 'interfaces.inc'

contains

  ! An empty name stands for $PLAIT_DEVICE, or else 'cpu'.
  integer(c_int) function plait_open(device, ctx) result(status)
    character(*), intent(in) :: device
    type(plait_context), intent(out) :: ctx
    if (device == '') then
      status = c_open(ctx=ctx)
    else
      status = c_open(trim(device) // c_null_char, ctx)
    end if
  end function

  ! Such as 'opencl: ' and the processor's own name; empty for a context that is not open.
  function plait_device_name(ctx) result(name)
    type(plait_context), intent(in) :: ctx
    character(:), allocatable :: name
    type(c_ptr), pointer :: strings(:)
    name = ''
    if (.not. c_associated(ctx%handle)) return
    call c_f_pointer(c_get_info(ctx), strings, [2])
    name = string(strings(1)) // ': ' // string(strings(2))
  end function

  ! Empty if the call cannot run.
  function plait_bound_engine(bound) result(name)
    type(plait_bound), intent(in) :: bound
    character(:), allocatable :: name
    type(c_ptr) :: text
    text = c_bound_engine(bound)
    name = ''
    if (c_associated(text)) name = string(text)
  end function

  function plait_last_error() result(message)
    character(:), allocatable :: message
    message = string(c_last_error())
  end function

  integer(c_int) function plait_set_deferred(ctx, on) result(status)
    type(plait_context), intent(in) :: ctx
    logical, intent(in) :: on
    status = c_set_deferred(ctx, merge(1, 0, on))
  end function

  integer(c_int) function plait_set_reproducible(ctx, on) result(status)
    type(plait_context), intent(in) :: ctx
    logical, intent(in) :: on
    status = c_set_reproducible(ctx, merge(1, 0, on))
  end function

  integer(c_int) function plait_set_position_offset(ctx, offset) result(status)
    type(plait_context), intent(in) :: ctx
    class(*), intent(in) :: offset
    status = c_set_position_offset(ctx, wide(offset))
  end function

  integer(c_int) function plait_alloc(ctx, type, length, vector) result(status)
    type(plait_context), intent(in) :: ctx
    integer(c_int), intent(in) :: type
    class(*), intent(in) :: length
    type(plait_view), intent(out) :: vector
    status = c_alloc(ctx, type, wide(length), vector)
  end function

  integer(c_int) function plait_compile(ctx, formula, kernel) result(status)
    type(plait_context), intent(in) :: ctx
    character(*), intent(in) :: formula
    type(plait_kernel), intent(out) :: kernel
    status = c_compile(ctx, formula // c_null_char, c_null_ptr, kernel)
  end function

  ! `kernels` gets the text's kernels in order, or none after a failure.
  integer(c_int) function plait_compile_all(ctx, text, kernels) result(status)
    type(plait_context), intent(in) :: ctx
    character(*), intent(in) :: text
    type(plait_kernel), allocatable, intent(out) :: kernels(:)
    integer(c_int), parameter :: most = 1024
    type(plait_kernel), allocatable, target :: room(:)
    integer(c_int) :: count
    allocate (room(most))
    count = 0
    status = c_compile_all(ctx, text // c_null_char, c_null_ptr, c_loc(room), most, count)
    kernels = room(:merge(count, 0, status == PLAIT_OK))
  end function

  ! Programs may have their own interface to plait_find_kernel, so this has another name.
  integer(c_int) function plait_find_builtin(name, kernel) result(status)
    character(*), intent(in) :: name
    type(plait_kernel), intent(out) :: kernel
    status = c_find_kernel(trim(name) // c_null_char, kernel)
  end function

  ! `length` contiguous elements at a host pointer, a CUDA or HIP pointer or a cl_mem.
  type(plait_view) function plait_vector(memory, type, data, length) result(view)
    integer(c_int), intent(in) :: memory, type
    type(c_ptr), intent(in) :: data
    class(*), intent(in) :: length
    view%data = data
    view%length = wide(length)
    view%type = int(type, c_int8_t)
    view%memory = int(memory, c_int8_t)
    view%layout = single
  end function

  ! v(first:last:step) of each member. Out of bounds, it is a view that every call refuses.
  type(plait_view) function plait_section(v, first, last, step) result(view)
    type(plait_view), intent(in) :: v
    class(*), intent(in) :: first, last
    class(*), intent(in), optional :: step
    integer(c_int64_t) :: from, to, by
    from = wide(first)
    to = wide(last)
    by = 1
    if (present(step)) by = wide(step)
    view = v
    view%length = -1
    if (by == 0 .or. v%length < 0 .or. min(from, to, by) == -huge(by)) return
    view%length = max(0_c_int64_t, (to - from + by) / by)
    if (view%length == 0) return
    to = from + (view%length - 1) * by
    if (min(from, to) < 1 .or. max(from, to) > v%length) view%length = -1
    view%offset = v%offset + (from - 1) * v%inc
    view%inc = v%inc * by
  end function

  ! v(i), as a scalar argument or result.
  type(plait_view) function plait_at(v, i) result(view)
    type(plait_view), intent(in) :: v
    class(*), intent(in) :: i
    view = plait_section(v, i, i)
  end function

  ! The shape of a whole array with these extents.
  type(plait_shape) function plait_dense(extents) result(shape)
    class(*), intent(in) :: extents(:)
    integer :: dim
    shape = c_dense(size(extents), [(wide(extents(dim)), dim = 1, size(extents))])
  end function

  ! first:last:step of dimension `dim`. Out of bounds, it is a shape that every call refuses.
  type(plait_shape) function plait_subgrid(shape, dim, first, last, step) result(part)
    type(plait_shape), intent(in) :: shape
    integer, intent(in) :: dim
    class(*), intent(in) :: first, last
    class(*), intent(in), optional :: step
    type(plait_view) :: line
    line%length = huge(line%length)
    line = plait_section(line, first, last, step)
    part = c_subgrid(shape, dim - 1, line%offset, line%length, line%inc)
  end function

  ! An index vector whose indices count from 1, as those of a Fortran array do already.
  type(plait_view) function plait_from_one(indices) result(view)
    type(plait_view), intent(in) :: indices
    view = indices
    view%base = 1
  end function

  ! `count` vectors shaped like `first`, each `stride` elements after the one before.
  type(plait_view) function plait_batch(first, count, stride) result(view)
    type(plait_view), intent(in) :: first
    class(*), intent(in) :: count, stride
    view = first
    view%layout = strided
    view%count = wide(count)
    view%stride = wide(stride)
  end function

  ! `v` cut into a batch of `count` equal parts, or a view that every call refuses.
  type(plait_view) function plait_split(v, count) result(view)
    type(plait_view), intent(in) :: v
    class(*), intent(in) :: count
    view = plait_batch(v, count, 0)
    view%length = -1
    if (view%count < 1) return
    if (mod(v%length, view%count) == 0) view%length = v%length / view%count
    view%stride = view%length * v%inc
  end function

  ! A batch from a table of `count` pointers. The table lies in `memory` too.
  type(plait_view) function plait_pointers(memory, type, table, length, count) result(view)
    integer(c_int), intent(in) :: memory, type
    type(c_ptr), intent(in) :: table
    class(*), intent(in) :: length, count
    view = plait_batch(plait_vector(memory, type, table, length), count, 0)
    view%layout = pointers
  end function

  ! A batch shaped like `base`, from a table of `count` 64-bit offsets in the memory of `base`.
  type(plait_view) function plait_offsets(base, table, count) result(view)
    type(plait_view), intent(in) :: base
    type(c_ptr), intent(in) :: table
    class(*), intent(in) :: count
    view = plait_batch(base, count, 0)
    view%layout = offsets
    view%offsets = table
  end function

  ! Sites whose first component is `first`, and each other `gap` elements after the one before.
  type(plait_view) function plait_sites(first, components, gap) result(view)
    type(plait_view), intent(in) :: first
    integer(c_int), intent(in) :: components
    class(*), intent(in) :: gap
    view = first
    view%reserved32 = merge(components, -1, components > 0)
    view%reserved(2) = wide(gap)
  end function

  ! Block fixed point, from views or from arrays that are TARGETs. With `complex`, an array of
  ! 16-bit or 8-bit integers holds pairs.
  type(plait_view) function plait_fixed(integers, scales, components, complex) result(view)
    type(*), dimension(..), target :: integers, scales
    integer(c_int), intent(in) :: components
    logical, intent(in), optional :: complex
    integer(c_int) :: pairs
    pairs = 0
    if (present(complex)) pairs = merge(1, 0, complex)
    view = c_fixed(integers, scales, components, pairs)
  end function

  ! Sizes are 32-bit or 64-bit integers, in any mix. Anything else gives a size that is refused.
  integer(c_int64_t) function wide(number)
    class(*), intent(in) :: number
    wide = -huge(wide)
    select type (number)
    type is (integer(c_int32_t))
      wide = number
    type is (integer(c_int64_t))
      wide = number
    end select
  end function

  function string(address)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: string
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(address, letters, [strlen(address)])
    string = transfer(letters, repeat(' ', size(letters)))
  end function
end module
