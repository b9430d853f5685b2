/* Checks of single views, and of pairs of them. */
#ifndef PLAIT_CORE_VIEWS_H
#define PLAIT_CORE_VIEWS_H

#include "core/context.h"
#include "base/inline.h"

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
    const uint8_t plain[8] = {0, PLAIT_HOST, PLAIT_SINGLE}, first[8] = {1};
    uint64_t kind, unit;
    memcpy(&kind, plain, sizeof kind);
    memcpy(&unit, first, sizeof unit);
    return kind + unit * (uint64_t)type;
}

/* A quick look, which most contiguous host vectors pass: where such a view of `length` elements
 * starts, or NULL if it needs pl_check_view. The length is one that pl_is_plain_length accepts. */
PL_INLINE char *pl_plain_start_of_kind(const plait_view *view, uint64_t wanted, size_t size,
                                       size_t misaligned, int64_t length)
{
    uint64_t kind;
    memcpy(&kind, (const char *)view + offsetof(plait_view, type), sizeof kind);
    if (!PL_LIKELY(kind == wanted) || !PL_LIKELY(view->inc == 1) ||
        !PL_LIKELY(view->length == length) || !PL_LIKELY(((uintptr_t)view->data & misaligned) == 0))
        return NULL;
    int64_t reserved = view->reserved[0] | view->reserved[1];
    if (PL_LIKELY((reserved | view->offset) == 0))
        return view->data;
    if (reserved || !view->data || (uint64_t)view->offset >> 40)
        return NULL;
    return (char *)view->data + (size_t)view->offset * size;
}

PL_INLINE char *pl_plain_start(const plait_view *view, int type, int64_t length)
{
    return pl_plain_start_of_kind(view, pl_plain_kind(type), plait_type_size(type),
                                  plait_type_size(pl_part_type(type)) - 1, length);
}

PL_INLINE bool pl_is_plain_length(int64_t n)
{
    return ((uint64_t)n - 1) >> 40 == 0;
}

PL_INLINE bool pl_is_plain_immediate(const plait_view *view, int type)
{
    return view->layout == PLAIT_VALUE && view->type == type && !view->base;
}

PL_INLINE bool pl_is_list(const plait_view *view, int64_t count)
{
    return view->layout == PLAIT_LIST && view->count == count && view->data;
}

PL_INLINE const plait_view *pl_in_list(const plait_view *list, int member)
{
    return (const plait_view *)list->data + member;
}

/* The type that a plain call's view of positions must have. */
PL_INLINE int pl_position_type(const plait_view *view, int64_t n)
{
    return view->type == PLAIT_I32 && n <= INT32_MAX ? PLAIT_I32 : PLAIT_I64;
}

PL_INLINE void pl_store_position(void *start, int type, int entry, int64_t position)
{
    if (type == PLAIT_I32)
        ((int32_t *)start)[entry] = (int32_t)position;
    else
        ((int64_t *)start)[entry] = position;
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
