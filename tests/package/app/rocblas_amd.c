/* With no HIP runtime at all, the drop-in works on host memory. */
#include <rocblas/rocblas.h>

int main(void)
{
    double x[] = {3, 4}, norm = 0;
    rocblas_handle handle;
    return rocblas_create_handle(&handle) || rocblas_dnrm2(handle, 2, x, 1, &norm) ||
           rocblas_destroy_handle(handle) || norm != 5;
}
