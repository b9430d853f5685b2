/* Plait inside an OpenCL application: its queues, cl_mems and SVM pointers. */
#include "opencl_header.h"

#include "expect.h"

enum { N = 1000, MEMBERS = 5 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static plait_context *ctx;

static plait_view new_ramp(cl_context owner)
{
    double values[N];
    for (int i = 0; i < N; i++)
        values[i] = i;
    cl_mem memory = clCreateBuffer(owner, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    return plait_vector(PLAIT_CL_MEM, PLAIT_F64, memory, N);
}

static void test_buffers(void)
{
    /* The offsets are ones that a sub-buffer could not have. */
    plait_view x = new_ramp(context), y = new_ramp(context);
    OK(plait_axpy(ctx, plait_val(2), plait_slice(x, 1, N - 4, 1), plait_slice(y, 3, N - 4, 1)));
    double got[N];
    CHECK(!clEnqueueReadBuffer(queue, y.data, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += got[i] != (i < 3 || i == N - 1 ? i : i + 2 * (i - 2));
    CHECK(wrong == 0);

    plait_view two = plait_val(2), head = plait_slice(y, 0, 10, 1);
    FAILS(plait_axpy(ctx, two, plait_slice(x, N - 9, 10, 1), head), PLAIT_ERR_ARGUMENT,
          "past the end");
    FAILS(plait_axpy(ctx, two, plait_slice(x, 8, 10, -1), head), PLAIT_ERR_ARGUMENT,
          "before the start");
    FAILS(plait_axpy(ctx, two, plait_f64(got, N), y), PLAIT_ERR_ARGUMENT, "'x'");

    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue foreign_queue = clCreateCommandQueue(other, device, 0, NULL);
    plait_view foreign = new_ramp(other);
    FAILS(plait_axpy(ctx, two, foreign, y), PLAIT_ERR_ARGUMENT, "another OpenCL context");
    FAILS(plait_set_queue(ctx, foreign_queue), PLAIT_ERR_ARGUMENT, "another OpenCL context");
    clReleaseCommandQueue(foreign_queue);
    clReleaseMemObject(foreign.data);
    clReleaseContext(other);
    clReleaseMemObject(x.data);
    clReleaseMemObject(y.data);
}

static void test_svm(void)
{
    void *members[MEMBERS], *table = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof members, 0);
    plait_view each[MEMBERS], x = new_ramp(context);
    for (int m = 0; m < MEMBERS; m++) {
        members[m] = clSVMAlloc(context, CL_MEM_READ_WRITE, N * sizeof(double), 0);
        each[m] = plait_vector(PLAIT_DEVICE_POINTER, PLAIT_F64, members[m], N);
        OK(fill_ramp(ctx, each[m], m, 0));
    }
    CHECK(!clEnqueueSVMMemcpy(queue, CL_FALSE, table, members, sizeof members, 0, NULL, NULL));
    plait_view batch = plait_pointers(PLAIT_DEVICE_POINTER, PLAIT_F64, table, N, MEMBERS);
    OK(plait_axpy(ctx, plait_val(3), x, batch));
    for (int m = 0; m < MEMBERS; m++)
        CHECKF(holds_ramp(ctx, each[m], m, 3), "member %d", m);

    OK(plait_transfer(ctx, each[4], each[0]));
    OK(plait_transfer(ctx, each[0], x));
    CHECK(holds_ramp(ctx, x, 4, 3));
    OK(plait_axpy(ctx, plait_val(-1), each[1], x));
    CHECK(holds_ramp(ctx, x, 3, 0));
    for (int m = 0; m < MEMBERS; m++)
        clSVMFree(context, members[m]);
    clSVMFree(context, table);
    clReleaseMemObject(x.data);
}

/* One queue is held up by an event, so what is queued there cannot have run. */
static void test_queues(void)
{
    cl_command_queue held = clCreateCommandQueue(context, device, 0, NULL);
    cl_event gate = clCreateUserEvent(context, NULL);
    plait_view x = new_ramp(context), y = new_ramp(context), z = new_ramp(context);
    plait_readback *readback = NULL;
    NEED(plait_readback_create(ctx, PLAIT_F64, 1, &readback));
    CHECK(!clEnqueueBarrierWithWaitList(held, 1, &gate, NULL));

    OK(plait_set_queue(ctx, held));
    CHECK(plait_get_info(ctx)->native_queue == held);
    clReleaseCommandQueue(held);
    OK(plait_axpy(ctx, plait_val(1), x, y));
    OK(plait_readback_start(readback, plait_at(y, N - 1)));
    double value = 0;
    int done = 1;
    OK(plait_readback_poll(readback, &value, &done));
    CHECK(!done);

    OK(plait_set_queue(ctx, queue));
    OK(plait_axpy(ctx, plait_val(4), x, z));
    CHECK(holds_ramp(ctx, z, 0, 5));
    clSetUserEventStatus(gate, CL_COMPLETE);
    OK(plait_readback_wait(readback, &value));
    CHECK(value == 2 * (N - 1));
    FAILS(plait_set_queue(ctx, NULL), PLAIT_ERR_ARGUMENT, "queue");

    plait_readback_free(readback);
    clReleaseEvent(gate);
    clReleaseMemObject(x.data);
    clReleaseMemObject(y.data);
    clReleaseMemObject(z.data);
}

static void test_out_of_order(void)
{
    cl_command_queue loose =
        clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (!loose) {
        check_skip("the device has no out-of-order queues");
        return;
    }
    plait_context *refused = NULL;
    FAILS(plait_open_opencl(loose, &refused), PLAIT_ERR_ARGUMENT, "out-of-order");
    FAILS(plait_set_queue(ctx, loose), PLAIT_ERR_ARGUMENT, "out-of-order");
    clReleaseCommandQueue(loose);
}

int main(void)
{
    need_device("opencl");
    NEED(plait_open("opencl", &ctx));
    device = plait_get_info(ctx)->native_device;
    bool has_f64 = plait_get_info(ctx)->has_f64;
    plait_close(ctx);
    if (!has_f64)
        check_skip_all("the device has no fp64");

    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    NEED(plait_open_opencl(queue, &ctx));
    const plait_info *info = plait_get_info(ctx);
    CHECK(info->native_queue == queue && info->native_context == context);
    test_buffers();
    if (info->has_pointers)
        test_svm();
    else
        check_skip("the device has no SVM");
    test_queues();
    test_out_of_order();
    plait_close(ctx);
    CHECK(!clFinish(queue) && !clReleaseCommandQueue(queue) && !clReleaseContext(context));
    return check_summary();
}
