/* Runs a kernel with a planted fault through a driver, to show that Oclgrind or the mock
 * reports it. Usage: planted opencl|cuda|hip FAULT */
#include "expect.h"
#include "gpu/cache.h"

#include <stdio.h>

static const struct {
    const char *name, *body;
} faults[] = {
    {"none", "s[t] = t; BARRIER; x[g * 64 + t] = s[63 - t];"},
    {"local-race", "s[t] = t; x[g * 64 + t] = s[63 - t];"},
    {"global-race", "x[t] = g;"},
    {"overrun", "x[g * 64 + t + p.one] = t;"},
    {"barrier", "if (t < p.one) BARRIER; x[g * 64 + t] = t;"},
    {"misaligned", "pack a[1]; a[0] = ((const pack *)(x + p.one))[t % 8]; x[t] = a[0].e[1];"},
    {"leak", ""},
};

static const char OPENCL[] = "#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)\n"
                             "kernel void planted(global float *x, struct params p) {\n"
                             "    local float s[64]; int t = get_local_id(0), g = get_group_id(0);";
static const char CXX[] =
    "#define BARRIER __syncthreads()\n#define PL_NAME planted\n#define PL_GROUP 64\n"
    "struct alignas(16) pack { float e[4]; };\n"
    "extern \"C\" __global__ void planted(float *x, params p) {\n"
    "    __shared__ float s[64]; int t = threadIdx.x, g = blockIdx.x;";

int main(int argc, char **argv)
{
    size_t f = 0, count = sizeof faults / sizeof *faults;
    while (argc == 3 && f < count && strcmp(faults[f].name, argv[2]) != 0)
        f++;
    if (argc != 3 || f == count)
        return 2;
    const struct gpu_driver *driver = strcmp(argv[1], "cuda") == 0  ? &pl_cuda_driver
                                      : strcmp(argv[1], "hip") == 0 ? &pl_hip_driver
                                                                    : &pl_opencl_driver;
    char source[1024];
    snprintf(source, sizeof source, "struct params { int one; };\n%s\n%s\n}",
             driver == &pl_opencl_driver ? OPENCL : CXX, faults[f].body);

    struct gpu_device *device = NULL;
    struct gpu_program *program = NULL;
    float x[128] = {0};
    int one = 1;
    NEED(driver->open(0, NULL, &device));
    struct gpu_argument argument = {.buffer.memory = device->info.memory};
    NEED(driver->alloc(device, sizeof x, true, &argument.buffer.handle));
    NEED(pl_cached_program(driver, device, source, "planted", &program));
    OK(driver->launch(device, program,
                      &(struct gpu_launch){{2, 1}, 64, &argument, 1, &one, sizeof one}));
    OK(driver->download(device, x, argument.buffer, 0, sizeof x));
    if (f == 0)
        CHECK(x[0] == 63 && x[127] == 0 && x[65] == 62);
    driver->unload(device, program);
    if (strcmp(argv[2], "leak") != 0)
        driver->free(device, argument.buffer.handle);
    driver->close(device);
    return check_summary();
}
