# Every symbol of libplait_blas. A row gives the routine in routines.h, its result, its parameters,
# and its BLAS name for f32, f64, c32 and c64 ("-" for none). generate.cmake explains the kinds.

set(x "int n, in x, int incx")
set(x_y "${x}, in y, int incy")
set(both "int n, out x, int incx, out y, int incy")

blas(copy void "${x}, out y, int incy" scopy dcopy ccopy zcopy)
blas(swap void "${both}" sswap dswap cswap zswap)
blas(scal void "int n, scalar a, out x, int incx" sscal dscal cscal zscal)
blas(scal_real void "int n, real a, out x, int incx" - - csscal zdscal)
blas(axpy void "int n, scalar a, in x, int incx, out y, int incy" saxpy daxpy caxpy zaxpy)
blas(axpby void "int n, scalar a, in x, int incx, scalar b, out y, int incy"
     saxpby daxpby caxpby zaxpby)

blas(dot scalar "${x_y}" sdot ddot cdotc zdotc)
blas(dotu scalar "${x_y}" - - cdotu zdotu)
blas(dsdot double "${x_y}" dsdot - - -)
blas(sdsdot real "int n, real b, in x, int incx, in y, int incy" sdsdot - - -)
blas(nrm2 real "${x}" snrm2 dnrm2 scnrm2 dznrm2)
blas(asum real "${x}" sasum dasum scasum dzasum)
blas(iamax index "${x}" isamax idamax icamax izamax)
blas(iamin index "${x}" isamin idamin icamin izamin)
blas(cabs1 real "in z" - - scabs1 dcabs1)

blas(rot void "${both}, real c, scalar s" srot drot crot zrot)
blas(rot_real void "${both}, real c, real s" - - csrot zdrot)
blas(rotg void "out a, out b, real_out c, out s" srotg drotg crotg zrotg)
blas(rotm void "${both}, in h" srotm drotm - -)
blas(rotmg void "out d1, out d2, out x1, real y1, out h" srotmg drotmg - -)
