/* The usual call of a signature, as a table: single, contiguous vectors in host memory, and scalars
 * in the signature's own precision.
 *
 * Nearly every rule of a call depends only on the kinds of its views: their types, memory and
 * layout. So once the checker has accepted a signature, a call with these kinds is right if its
 * lengths agree and its addresses are sound and apart. A pattern never refuses a call: one that
 * does not fit goes to the checker.
 *
 * Part of the prelude of generated C, where the rows are constants and so cost nothing to read. */
#ifndef PLAIT_IR_PATTERN_H
#define PLAIT_IR_PATTERN_H

#include "base/inline.h"
#include "ir/operands.h"

#include <plait/view.h>

/* One view of the call: an argument, or a member of a list. */
struct pl_expected {
    uint8_t param, slot;
    uint8_t member;  /* 1 + its place in a list, or 0 */
    uint8_t members; /* of that list */
    uint8_t type;    /* a position may also be i32 */
    uint8_t size, part_size;
    /* Of a scalar: */
    uint8_t length;
    uint8_t immediate;  /* the type of an immediate that may stand for it, or 0 */
    uint8_t components; /* this one is of a vector: of its sites, or 0 */
    uint64_t may_equal; /* a bit for each earlier row that may be the very same view */
};

struct pl_pattern {
    int count;  /* 0 if the signature has no usual call */
    int inputs; /* the outputs come last */
    int leader; /* the row of the first vector */
    struct pl_expected rows[PL_MAX_OPERANDS];
};

/* The memory of a row's view. */
struct pl_span {
    uintptr_t start, bytes;
};

/* The eight bytes of a view from `type` on. */
PL_INLINE uint64_t pl_kind_of(const plait_view *view)
{
    uint64_t kind;
    memcpy(&kind, (const char *)view + offsetof(plait_view, type), sizeof kind);
    return kind;
}

/* The kind of a single vector in host memory. */
PL_INLINE uint64_t pl_host_kind(int type)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the type is the lowest byte");
    return (uint64_t)type | PLAIT_HOST << 8 | PLAIT_SINGLE << 16;
}

/* Lengths at which no size overflows, and a position fits any integer type. */
enum { PL_USUAL_LENGTH = INT32_MAX };

PL_INLINE bool pl_is_usual_length(int64_t n)
{
    return (uint64_t)n - 1 < PL_USUAL_LENGTH;
}

/* Where a contiguous view of this kind and of a usual `length` starts; else NULL. */
PL_INLINE char *pl_contiguous_start(const plait_view *view, uint64_t kind, int64_t length,
                                    size_t size, size_t misaligned)
{
    if (!PL_LIKELY(pl_kind_of(view) == kind) || !PL_LIKELY(view->inc == 1) ||
        !PL_LIKELY(view->length == length) || !PL_LIKELY(((uintptr_t)view->data & misaligned) == 0))
        return NULL;
    int64_t reserved = view->reserved[0] | view->reserved[1];
    if (PL_LIKELY((reserved | view->offset) == 0))
        return view->data;
    if (reserved || !view->data || (uint64_t)view->offset >> 40)
        return NULL;
    return (char *)view->data + (size_t)view->offset * size;
}

PL_INLINE const plait_view *pl_expected_view(struct pl_expected row, const plait_view *const *args)
{
    const plait_view *view = args[row.param];
    if (!row.member || !PL_LIKELY(view))
        return view;
    bool fits = PL_LIKELY(view->layout == PLAIT_LIST) && PL_LIKELY(view->count == row.members) &&
                PL_LIKELY(view->data);
    return fits ? (const plait_view *)view->data + (row.member - 1) : NULL;
}

/* The three steps of a match. This one sets the length, from the leader. */
PL_INLINE bool pl_fits_length(struct pl_expected row, const plait_view *const *args,
                              int64_t longest, struct pl_operands *o)
{
    const plait_view *view = pl_expected_view(row, args);
    if (!PL_LIKELY(view))
        return false;
    o->n = row.components ? view->length / row.components : view->length;
    return PL_LIKELY((uint64_t)o->n - 1 < (uint64_t)longest);
}

/* This one sets a row's span and its operands. */
PL_INLINE bool pl_fits_row(struct pl_expected row, const plait_view *const *args, int64_t n,
                           struct pl_operands *o, struct pl_span *span)
{
    const plait_view *view = pl_expected_view(row, args);
    if (!PL_LIKELY(view))
        return false;
    if (row.immediate && PL_LIKELY(view->layout == PLAIT_VALUE)) {
        o->data[row.slot] = (char *)view->value;
        o->narrow[row.slot] = false;
        *span = (struct pl_span){(uintptr_t)view->value, row.size};
        return PL_LIKELY(view->type == row.immediate) && PL_LIKELY(!view->base);
    }
    if (row.length && row.type == PLAIT_I64 && view->type == PLAIT_I32)
        row.type = PLAIT_I32, row.size = row.part_size = 4;
    const int64_t length = row.length ? row.length : row.components ? n * row.components : n;
    if (row.components && !pl_is_usual_length(length))
        return false;
    char *start =
        pl_contiguous_start(view, pl_host_kind(row.type), length, row.size, row.part_size - 1U);
    if (!PL_LIKELY(start))
        return false;
    o->data[row.slot] = start;
    for (int entry = 0; entry < row.length; entry++) {
        o->data[row.slot + entry] = start + entry * row.size;
        o->narrow[row.slot + entry] = row.part_size == 4;
    }
    *span = (struct pl_span){(uintptr_t)start, (uintptr_t)length * row.size};
    return true;
}

/* This one compares an output with an earlier row. */
PL_INLINE bool pl_fits_beside(struct pl_span output, struct pl_span other, bool may_equal)
{
    return PL_LIKELY(output.start + output.bytes - 1 - other.start >=
                     output.bytes + other.bytes - 1) ||
           (may_equal && output.start == other.start && output.bytes == other.bytes);
}

/* Whether a call fits. If so, sets all of `o` but its runtime and increments. */
static inline bool pl_fits_pattern(const struct pl_pattern *pattern, const plait_view *const *args,
                                   struct pl_operands *o)
{
    struct pl_span spans[PL_MAX_OPERANDS];
    if (!pl_fits_length(pattern->rows[pattern->leader], args, PL_USUAL_LENGTH, o))
        return false;
    for (int i = 0; i < pattern->count; i++) {
        if (!pl_fits_row(pattern->rows[i], args, o->n, o, &spans[i]))
            return false;
        for (int other = 0; i >= pattern->inputs && other < i; other++)
            if (!pl_fits_beside(spans[i], spans[other], pattern->rows[i].may_equal >> other & 1))
                return false;
    }
    return true;
}

#endif
