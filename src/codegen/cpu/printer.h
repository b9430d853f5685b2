/* What the C printers share. In generated text, vector slot 3 is `x3`, scalar slot 3 is `s3`,
 * reduction 3 is `r3` and node 3 is `v3`. */
#ifndef PLAIT_CODEGEN_CPU_PRINTER_H
#define PLAIT_CODEGEN_CPU_PRINTER_H

#include "codegen/cpu/schedule.h"

struct pl_c_printer {
    struct pl_text *text;
    const struct pl_ir *ir;
    struct pl_schedule schedule;
    const char *name; /* "axpy_f32", which starts every identifier */
};

/* Appends text in which KERNEL stands for the name, WIDE for the precision of the reductions, and
 * LAYOUT for `layout`. The templates in text/ are such text. */
void pl_put_template(const struct pl_c_printer *p, const char *template, const char *layout);

/* pl_put, for a format with those words. */
__attribute__((format(printf, 2, 3))) void pl_put_c(const struct pl_c_printer *p,
                                                    const char *format, ...);

/* The SIMD type that holds a node of the pass. */
struct pl_word pl_vector_type(const struct pl_node *node);

/* What starts a function that is as long as the formula. */
static inline const char *pl_linkage(const struct pl_c_printer *p)
{
    return p->schedule.inlines ? "PL_INLINE" : "PL_APART";
}

/* Whether a reduction has accumulators in registers. */
static inline bool pl_has_accumulators(const struct pl_facts *facts, int r)
{
    return !pl_is_binned(facts, r);
}

#endif
