/* plait info: the devices, and whether the run-time compiler works. */
#include "cli.h"
#include "saved.h"

#include "core/kernel.h"
#include "cpu/jit/jit.h"

#include <stdio.h>
#include <string.h>

static void print_device(const char *name, const plait_info *info)
{
    bool cpu = strcmp(info->backend, "cpu") == 0;
    printf("%s: %s\n  ISA: %s\n  %s: %d\n  caches:", name, info->name, info->isa,
           cpu ? "threads" : "compute units", info->units);
    for (int level = 0; level < 3; level++)
        if (info->cache_bytes[level] > 0)
            printf(" L%d %lld KiB", level + 1, (long long)info->cache_bytes[level] >> 10);
    printf("\n");
    if (cpu)
        print_tuning("  ", info->units);
    else
        printf("  f64: %s; pointer-array batches: %s\n", info->has_f64 ? "yes" : "no",
               info->has_pointers ? "yes" : "no");
}

/* Only trying can tell. */
static void print_compiler(plait_context *ctx)
{
    const plait_kernel *kernel;
    struct pl_ir *ir;
    if (!reported(plait_compile(ctx, "kernel probe(scalar a) -> (b) { b = a }", NULL, &kernel)))
        return;
    const struct pl_signature signature = pl_uniform_signature(kernel->formula, PLAIT_F64);
    if (!reported(pl_kernel_ir(kernel, &signature, &ir)))
        return;
    printf("  a new formula: %s\n", pl_jit_try(ir).s);
    free(ir);
}

int info_command(char **args)
{
    if (*args)
        return BAD_USAGE;
    int result = 0;
    printf("Plait %s\n", PLAIT_VERSION);
    for (int b = 0; pl_backends[b]; b++) {
        const char *backend = pl_backends[b]->name;
        int count = 0;
        if (plait_count_devices(backend, &count) != PLAIT_OK)
            printf("%s: none (%s)\n", backend, plait_last_error());
        for (int i = 0; i < count; i++) {
            char name[32];
            snprintf(name, sizeof name, b == 0 ? "%s" : "%s:%d", backend, i);
            plait_context *ctx = NULL;
            if (plait_open(name, &ctx) == PLAIT_OK)
                print_device(name, plait_get_info(ctx));
            else
                fprintf(stderr, "%s: %s\n", name, plait_last_error());
            if (ctx && b == 0)
                print_compiler(ctx);
            result |= !ctx;
            plait_close(ctx);
        }
    }
    printf("\nWhere this release has been tested:\n"
           "  AVX-512          on AMD EPYC (Zen 4, Zen 5) and Intel Xeon (Skylake-SP);\n"
           "                   what is new in 0.2, in emulation only\n"
           "  AVX2, baseline   on AMD EPYC (Zen 3)\n"
           "  NEON             in emulation only\n"
           "  OpenCL           on PoCL and Oclgrind only; on no real GPU\n"
           "  CUDA             compiled by NVRTC, and run by a test driver; on no real GPU\n"
           "  HIP              compiled by hipRTC, and run by a test driver; on no real GPU\n");
    return result;
}
