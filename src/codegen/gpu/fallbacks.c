/* Names the cases in which a GPU runs a kernel as a CPU would, or has to wait, for `plait explain`.
 */
#include "codegen/gpu/gpu.h"

enum { LEAST_OPENCL_ARGUMENT_BYTES = 1024 };

void pl_print_gpu_fallbacks(struct pl_text *text, const struct pl_outline *outline,
                            const struct pl_ir *ir, struct pl_gpu_target target)
{
    size_t before = text->size;
    if (pl_gpu_is_serial(&ir->facts, true, false))
        pl_put(text, "fallback in reproducible mode: one work-item scatters all of a member, in "
                     "order, so only the members of a batch run side by side\n");
    if (outline->width[PL_BLOCK] > outline->width[PL_NARROW] ||
        outline->rows[PL_BLOCK] > outline->rows[PL_NARROW]) {
        pl_put(text, "fallback in reproducible mode%s: a launch takes the CPU's %d values of k",
               pl_reduces(outline) ? " and across ranks" : "", outline->width[PL_NARROW]);
        if (outline->lists & PL_J)
            pl_put(text, " and %d of j", outline->rows[PL_NARROW]);
        pl_put(text, "\n");
    }

    if (target.dialect->has_vectors) {
        struct pl_gpu_target least = target;
        least.argument_bytes = LEAST_OPENCL_ARGUMENT_BYTES;
        if (pl_gpu_is_serial(&ir->facts, false, true))
            pl_put(text, "fallback in the cpu shape (a CPU device, or PLAIT_GPU_SHAPE=cpu): one "
                         "work-item scatters all of a member, in order\n");
        if (pl_gpu_schedule(ir, least).slots_in_scratch)
            pl_put(text,
                   "fallback on a device that takes under %d bytes of arguments: each launch "
                   "copies them first, and so waits for the queue\n",
                   pl_gpu_schedule(ir, target).argument_bytes);
    }
    if (text->size == before)
        pl_put(text, "fallbacks: none\n");
}
