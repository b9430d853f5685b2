/* Checks of single views, and of pairs of them. */
#ifndef PLAIT_CORE_VIEWS_H
#define PLAIT_CORE_VIEWS_H

#include "core/context.h"
#include "core/inline.h"

/* An argument, or one member of a list, with its name for messages. It fits two registers. */
struct pl_operand {
    const plait_view *view;
    const struct pl_name *name;
};

struct pl_name {
    const char *text;
    const plait_view *list; /* the first member of its list, or NULL */
};

struct pl_label {
    char s[PL_MAX_NAME + 48];
};

/* "'x'", or "'v' (member 2)". */
struct pl_label pl_label(struct pl_operand operand);

/* Fails with "argument 'x' " and then the cause. */
__attribute__((cold, format(printf, 3, 4))) plait_status
pl_refuse(plait_status status, struct pl_operand operand, const char *format, ...);

/* Checks that a view describes memory which the context can reach; or, if `host_too`, host memory.
 */
plait_status pl_check_view(plait_context *ctx, struct pl_operand operand, bool writes,
                           bool host_too);

/* The eight bytes from `type` on, as they are in a single host vector. */
PL_INLINE uint64_t pl_plain_kind(int type)
{
    const uint8_t plain[8] = {(uint8_t)type, PLAIT_HOST, PLAIT_SINGLE};
    uint64_t kind;
    memcpy(&kind, plain, sizeof kind);
    return kind;
}

/* A quick look, which is 0 for most contiguous host vectors of this kind and length. Anything else
 * only means that the view needs pl_check_view. It has no branches, so that several can be ORed. */
PL_INLINE uint64_t pl_doubts_of_kind(const plait_view *view, uint64_t wanted, size_t misaligned,
                                     int64_t length)
{
    uint64_t kind;
    memcpy(&kind, (const char *)view + offsetof(plait_view, type), sizeof kind);
    uintptr_t data = (uintptr_t)view->data;
    uint64_t odd = (uint64_t)((view->inc ^ 1) | (view->length ^ length) | view->reserved[0] |
                              view->reserved[1]);
    uint64_t far = ((uint64_t)(length | view->offset) | (data - 1) >> 23) >> 40; /* or null */
    return (kind ^ wanted) | odd | far | (data & misaligned);
}

PL_INLINE uint64_t pl_doubts(const plait_view *view, int type, int64_t length)
{
    return pl_doubts_of_kind(view, pl_plain_kind(type), plait_type_size(pl_part_type(type)) - 1,
                             length);
}

PL_INLINE void *pl_start(const plait_view *view, int type)
{
    return (char *)view->data + view->offset * (int64_t)plait_type_size(type);
}

/* Whether two runs of bytes share none. Empty runs may be said to touch. */
PL_INLINE bool pl_are_apart(const void *a, size_t a_size, const void *b, size_t b_size)
{
    return (uintptr_t)a - (uintptr_t)b + a_size - 1 >= a_size + b_size - 1;
}

/* The memory of a call: outputs from the front of an array, and inputs from its back. */
struct pl_span {
    uintptr_t start, end;
};

struct pl_spans {
    struct pl_span *first, *outputs, *inputs, *end;
};

PL_INLINE struct pl_spans pl_no_spans(struct pl_span *room, size_t count)
{
    return (struct pl_spans){room, room, room + count, room + count};
}

PL_INLINE void pl_add_span(struct pl_spans *spans, bool writes, const char *start, size_t size)
{
    const struct pl_span span = {(uintptr_t)start, (uintptr_t)start + size};
    if (writes)
        *spans->outputs++ = span;
    else
        *--spans->inputs = span;
}

/* Two spans meet if each starts before the other ends: both differences then have their top bit. */
PL_INLINE bool pl_are_all_apart(const struct pl_spans *spans)
{
    uintptr_t meet = 0;
    for (const struct pl_span *a = spans->first; a < spans->outputs; a++) {
        for (const struct pl_span *b = spans->first; b < a; b++)
            meet |= (a->start - b->end) & (b->start - a->end);
        for (const struct pl_span *b = spans->inputs; b < spans->end; b++)
            meet |= (a->start - b->end) & (b->start - a->end);
    }
    return meet >> 63 == 0;
}

/* How two checked views lie to each other. What cannot be seen counts as apart. */
enum pl_overlap { PL_DISJOINT, PL_SAME, PL_OVERLAPPING };
enum pl_overlap pl_overlap(const plait_view *a, const plait_view *b);

/* Whether two members of a checked batch share an element. */
bool pl_overlaps_itself(const plait_view *view);

#endif
