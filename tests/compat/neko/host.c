#include "host.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "check.h"

void host_new_queue(void)
{
    if (glb_cmd_queue) {
        CHECK(clFinish(glb_cmd_queue) == CL_SUCCESS);
        CHECK(clReleaseCommandQueue(glb_cmd_queue) == CL_SUCCESS);
    }
    glb_cmd_queue = clCreateCommandQueue(glb_ctx, glb_device_id, 0, NULL);
    CHECK(glb_cmd_queue != NULL);
}

void host_init(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        check_skip_all("there is no OpenCL device");
    glb_device_id = device;
    glb_ctx = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    host_new_queue();
}

void host_finalize(void)
{
    CHECK(clReleaseCommandQueue(glb_cmd_queue) == CL_SUCCESS);
    CHECK(clReleaseContext(glb_ctx) == CL_SUCCESS);
    glb_ctx = glb_device_id = glb_cmd_queue = NULL;
}

void *host_upload(const void *data, size_t size)
{
    cl_mem buffer = clCreateBuffer(glb_ctx, CL_MEM_READ_WRITE, size, NULL, NULL);
    CHECK(clEnqueueWriteBuffer(glb_cmd_queue, buffer, CL_FALSE, 0, size, data, 0, NULL, NULL) ==
          CL_SUCCESS);
    return buffer;
}

void host_download(void *buffer, void *data, size_t size)
{
    CHECK(clEnqueueReadBuffer(glb_cmd_queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL) ==
          CL_SUCCESS);
    CHECK(clReleaseMemObject(buffer) == CL_SUCCESS);
}

void host_check(bool ok, int operation, int gdim, int n)
{
    CHECKF(ok, "operation %d with gdim = %d and n = %d", operation, gdim, n);
}
