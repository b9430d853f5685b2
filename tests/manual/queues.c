/* The manual's fragments with the caller's own queue and memory. A second context plays the caller.
 * Usage: manual_queues --device cuda|opencl */
#include "device.h"

#include <string.h>

static void check_sum(plait_context *ctx, plait_view ones, double wanted)
{
    double sum = 0;
    CHECK_OK(plait_wait(device.ctx));
    CHECK_OK(plait_asum(ctx, ones, plait_f64(&sum, 1)));
    CHECK(sum == wanted);
    plait_close(ctx);
}

static void on_cuda(void)
{
    const int64_t n = 5;
    void *stream = device.info->native_queue, *pointer = put_filled(PLAIT_F32, n, 1).data;
    plait_context *ctx = NULL;

    plait_open("cuda:0", &ctx);
    plait_set_queue(ctx, stream);
    plait_view x = plait_vector(PLAIT_DEVICE_POINTER, PLAIT_F32, pointer, n);

    check_sum(ctx, x, 5);
}

static void on_opencl(void)
{
    const int64_t size = 9, offset = 2, n = 5;
    void *queue = device.info->native_queue, *mem = put_filled(PLAIT_F64, size, 1).data;
    plait_context *ctx = NULL;

    plait_open_opencl(queue, &ctx);
    plait_view y = plait_slice(plait_vector(PLAIT_CL_MEM, PLAIT_F64, mem, size), offset, n, 1);

    check_sum(ctx, y, 5);
}

int main(int argc, char **argv)
{
    device_open_from(argc, argv);
    if (!strcmp(device.name, "cuda"))
        on_cuda();
    else
        on_opencl();
    CHECKF(!*plait_last_error(), "%s", plait_last_error());
    return device_finish();
}
