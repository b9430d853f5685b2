/* Builds and launches OpenCL kernels. A program belongs to one device struct, and so to one thread
 * at a time, which is what clSetKernelArg needs.
 *
 * PoCL makes a kernel's machine code at its first launch. A binary taken before that leaves the
 * next process this work to do again, so there a program goes to the cache only after it has run.
 */
#include "gpu/opencl/program.h"
#include "gpu/opencl/platform.h"

#include <stdlib.h>

struct opencl_program {
    struct gpu_program base;
    cl_program program;
    /* The second is for launches that follow pointers. A kernel keeps the list of their targets,
     * which AMD's runtime neither lets us empty nor runs with once they are freed. */
    cl_kernel kernels[2];
    struct pl_cache_entry *entry; /* while it is unsaved */
    cl_event first_launch;
    struct opencl_program *next_unsaved;
};

static void store(struct opencl_program *p)
{
    /* There is an entry for each device of the context, and only ours was built. */
    enum { MAX_DEVICES = 64 };
    size_t sizes[MAX_DEVICES] = {0}, bytes = 0, ours = 0;
    void *binaries[MAX_DEVICES] = {NULL};
    cl_int error =
        pl_cl.clGetProgramInfo(p->program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &bytes);
    while (ours + 1 < MAX_DEVICES && sizes[ours] == 0)
        ours++;
    if (error == CL_SUCCESS && sizes[ours] > 0)
        binaries[ours] = malloc(sizes[ours]);
    bool fetched = binaries[ours] && pl_cl.clGetProgramInfo(p->program, CL_PROGRAM_BINARIES, bytes,
                                                            binaries, NULL) == CL_SUCCESS;
    pl_cache_store(p->entry, binaries[ours], fetched ? sizes[ours] : 0);
    free(binaries[ours]);
    if (p->first_launch)
        pl_cl.clReleaseEvent(p->first_launch);
    p->entry = NULL;
    p->first_launch = NULL;
}

/* Stores the programs that have run, and `leaving` whether it has or not. */
static void save(struct opencl_device *device, const struct opencl_program *leaving)
{
    for (struct opencl_program **link = &device->unsaved, *p; (p = *link);) {
        if (p == leaving ||
            (p->first_launch && pl_opencl_progress(p->first_launch) <= CL_COMPLETE)) {
            *link = p->next_unsaved;
            store(p);
        } else {
            link = &p->next_unsaved;
        }
    }
}

void pl_opencl_save(struct opencl_device *device)
{
    save(device, NULL);
}

void pl_opencl_unload(struct gpu_device *device, struct gpu_program *program)
{
    struct opencl_program *p = (struct opencl_program *)program;
    if (p->entry)
        save(as_opencl(device), p);
    for (int k = 0; k < 2 && p->kernels[k]; k++)
        pl_cl.clReleaseKernel(p->kernels[k]);
    pl_cl.clReleaseProgram(p->program);
    free(p);
}

static plait_status compile(const struct opencl_device *device, cl_program program)
{
    cl_int error = pl_cl.clBuildProgram(program, 1, &device->id, device->options, NULL, NULL);
    if (error != CL_BUILD_PROGRAM_FAILURE)
        return pl_opencl_check(error, "clBuildProgram");
    size_t size = 0;
    pl_cl.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        pl_cl.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    plait_status status = pl_fail(
        PLAIT_ERR_DEVICE, "clBuildProgram failed: CL_BUILD_PROGRAM_FAILURE\n%s", log ? log : "");
    free(log);
    return status;
}

/* Takes over `created`, also on failure. */
static plait_status finish(struct opencl_device *device, cl_program created, const char *name,
                           struct gpu_program **program)
{
    struct opencl_program *p = calloc(1, sizeof *p);
    if (!p) {
        pl_cl.clReleaseProgram(created);
        return pl_fail(PLAIT_ERR_MEMORY, "out of host memory");
    }
    p->program = created;
    plait_status status = compile(device, created);
    for (int k = 0; status == PLAIT_OK && k <= device->names_targets; k++) {
        cl_int error = CL_SUCCESS;
        p->kernels[k] = pl_cl.clCreateKernel(created, name, &error);
        status = pl_opencl_check(error, "clCreateKernel");
    }
    size_t group = 0;
    if (status == PLAIT_OK)
        status = CL_CALL(clGetKernelWorkGroupInfo, p->kernels[0], device->id,
                         CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group, NULL);
    if (status != PLAIT_OK) {
        pl_opencl_unload(&device->base, &p->base);
        return status;
    }
    p->base.max_group = (int)group < device->base.max_group ? (int)group : device->base.max_group;
    *program = &p->base;
    return PLAIT_OK;
}

plait_status pl_opencl_build(struct gpu_device *device, const char *source, const char *name,
                             struct gpu_program **program, struct pl_cache_entry *entry)
{
    struct opencl_device *d = as_opencl(device);
    cl_int error = CL_SUCCESS;
    cl_program created = pl_cl.clCreateProgramWithSource(d->context, 1, &source, NULL, &error);
    if (error != CL_SUCCESS)
        return pl_opencl_check(error, "clCreateProgramWithSource");
    plait_status status = finish(d, created, name, program);
    if (status != PLAIT_OK || !entry)
        return status;

    struct opencl_program *p = (struct opencl_program *)*program;
    p->entry = entry;
    if (d->compiles_at_launch) {
        p->next_unsaved = d->unsaved;
        d->unsaved = p;
    } else {
        store(p);
    }
    return PLAIT_OK;
}

plait_status pl_opencl_load_binary(struct gpu_device *device, struct gpu_binary binary,
                                   const char *name, struct gpu_program **program)
{
    struct opencl_device *d = as_opencl(device);
    const unsigned char *data = binary.data;
    cl_int error = CL_SUCCESS;
    cl_program created =
        pl_cl.clCreateProgramWithBinary(d->context, 1, &d->id, &binary.size, &data, NULL, &error);
    if (error != CL_SUCCESS)
        return pl_opencl_check(error, "clCreateProgramWithBinary");
    return finish(d, created, name, program);
}

/* Appends a table's pointers to device->targets, and gives a `copy` of it for the kernel. Earlier
 * commands may write it, so this waits. OpenCL cannot say whether the table is in SVM, but copies
 * from host memory too, where a kernel would fault. */
static plait_status read_targets(struct opencl_device *device, const struct gpu_argument *table,
                                 size_t *count, cl_mem *copy)
{
    size_t first = *count, end = first + (size_t)table->pointers;
    size_t size = (end - first) * sizeof(void *);
    if (end > device->target_capacity) {
        void **grown = reallocarray(device->targets, end, sizeof *grown);
        if (!grown)
            return pl_fail(PLAIT_ERR_MEMORY, "out of host memory");
        device->targets = grown;
        device->target_capacity = end;
    }
    plait_status status = SVM_CALL(clEnqueueSVMMemcpy, device->queue, true, device->targets + first,
                                   table->buffer.handle, size, 0, NULL, NULL);
    if (status != PLAIT_OK)
        return status;
    cl_int error = CL_SUCCESS;
    *copy = pl_cl.clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size,
                                 device->targets + first, &error);
    for (size_t i = first; i < end; i++)
        if (device->targets[i])
            device->targets[(*count)++] = device->targets[i];
    return pl_opencl_check(error, "clCreateBuffer");
}

/* `copies` has a NULL, or the copy of its table, for each argument. */
static plait_status set_arguments(cl_kernel kernel, const struct gpu_launch *launch,
                                  const cl_mem *copies)
{
    plait_status status = PLAIT_OK;
    cl_uint count = (cl_uint)launch->argument_count;
    for (cl_uint i = 0; status == PLAIT_OK && i < count; i++) {
        const struct gpu_buffer *buffer = &launch->arguments[i].buffer;
        void *handle = copies[i] ? copies[i] : buffer->handle;
        if (handle && !copies[i] && buffer->memory == PLAIT_DEVICE_POINTER)
            status = SVM_CALL(clSetKernelArgSVMPointer, kernel, i, handle);
        else
            status = CL_CALL(clSetKernelArg, kernel, i, sizeof handle, handle ? &handle : NULL);
    }
    if (status == PLAIT_OK)
        status = CL_CALL(clSetKernelArg, kernel, count, launch->params_size, launch->params);
    return status;
}

plait_status pl_opencl_launch(struct gpu_device *device, struct gpu_program *program,
                              const struct gpu_launch *launch)
{
    struct opencl_device *d = as_opencl(device);
    struct opencl_program *p = (struct opencl_program *)program;
    if (p->first_launch) /* for a caller who waits on the queue without us */
        pl_opencl_save(d);
    plait_status status = PLAIT_OK;
    cl_mem copies[GPU_MAX_ARGUMENTS] = {NULL};
    size_t targets = 0;
    for (int i = 0; status == PLAIT_OK && d->names_targets && i < launch->argument_count; i++)
        if (launch->arguments[i].buffer.handle && launch->arguments[i].pointers > 0)
            status = read_targets(d, &launch->arguments[i], &targets, &copies[i]);
    cl_kernel kernel = p->kernels[targets > 0];
    if (status == PLAIT_OK && targets > 0)
        status = SVM_CALL(clSetKernelExecInfo, kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                          targets * sizeof(void *), d->targets);
    if (status == PLAIT_OK)
        status = set_arguments(kernel, launch, copies);
    size_t local[2] = {(size_t)launch->group_size, 1};
    size_t global[2] = {(size_t)launch->groups[0] * local[0], (size_t)launch->groups[1]};
    if (status == PLAIT_OK)
        status = CL_CALL(clEnqueueNDRangeKernel, d->queue, kernel, 2, NULL, global, local, 0, NULL,
                         p->entry && !p->first_launch ? &p->first_launch : NULL);
    for (int i = 0; i < launch->argument_count; i++)
        if (copies[i])
            pl_cl.clReleaseMemObject(copies[i]);
    return status;
}
