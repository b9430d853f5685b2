/* Every argument of an OpenCL call is an integer or a pointer, and there are at most nine, so on
 * x86-64 and AArch64 one kind of function can stand before them all. */
#include "faults.h"

#include "gpu/opencl/platform.h"

#include <string.h>

typedef intptr_t word;
#define WORDS word a, word b, word c, word d, word e, word f, word g, word h, word i
typedef word entry(WORDS);

static struct opencl_api real;
static int references;

int live_objects(void)
{
    return references;
}

static bool starts_with(const char *name, const char *prefix)
{
    return !strncmp(name, prefix, strlen(prefix));
}

/* The last argument is where a constructor puts its error, and a command its event. A release
 * does not fail, as nothing could be done about it. */
static word pass_on(const void *slot, const char *name, const word *x, int count)
{
    bool creates = starts_with(name, "clCreate"), releases = starts_with(name, "clRelease");
    if (!releases && must_fail(DRIVER_CALL, name)) {
        if (creates && x[count - 1])
            *(cl_int *)x[count - 1] = CL_OUT_OF_RESOURCES;
        return creates ? 0 : CL_OUT_OF_RESOURCES;
    }
    entry *function;
    memcpy(&function, slot, sizeof function);
    word result = function(x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7], x[8]);
    bool takes = creates || starts_with(name, "clRetain") ||
                 (starts_with(name, "clEnqueue") && x[count - 1]);
    if (creates ? result != 0 : (cl_int)result == CL_SUCCESS)
        references += takes - releases;
    return result;
}

#define TENTH(a, b, c, d, e, f, g, h, i, j, ...) j
#define ARGUMENT_COUNT(...) TENTH(__VA_ARGS__, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define DEFINE(type, name, ...)                                                \
    static word before_##name(WORDS)                                           \
    {                                                                          \
        return pass_on(&real.name, #name, (word[]){a, b, c, d, e, f, g, h, i}, \
                       ARGUMENT_COUNT(__VA_ARGS__));                           \
    }
OPENCL_FUNCTIONS(DEFINE)

void intercept_opencl(void)
{
    real = pl_cl;
#define INSTALL(type, name, ...) memcpy(&pl_cl.name, &(entry *){before_##name}, sizeof(entry *));
    OPENCL_FUNCTIONS(INSTALL)
}
