! <plait/mpi.h> for Fortran. The communicator is the integer of `use mpi`, or the type of mpi_f08.
module plait_mpi
  use, intrinsic :: iso_c_binding, only: c_int
  use plait, only: plait_context
  implicit none
  private
  public :: plait_mpi_attach

  ! The MPI standard fixes this definition, and BIND(C) types that are defined alike are one type.
  ! So the module needs none of MPI's own, which are tied to a compiler's version.
  type, bind(c) :: MPI_Comm
    integer(c_int) :: MPI_VAL
  end type

  interface plait_mpi_attach
    integer(c_int) function attach_handle(ctx, comm) bind(c, name='plait_mpi_attach_fortran')
      import
      type(plait_context), value :: ctx
      integer(c_int), value :: comm
    end function

    module procedure attach_f08
  end interface

contains

  integer(c_int) function attach_f08(ctx, comm) result(status)
    type(plait_context), intent(in) :: ctx
    type(MPI_Comm), intent(in) :: comm
    status = attach_handle(ctx, comm%MPI_VAL)
  end function
end module
