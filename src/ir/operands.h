/* Operands in host memory, as plain addresses: how a checked call reaches code that runs there.
 * Part of the prelude of generated C, and so of its numbered interface. */
#ifndef PLAIT_IR_OPERANDS_H
#define PLAIT_IR_OPERANDS_H

#include <plait/view.h>

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { PL_MAX_OPERANDS = 64 };

struct pl_runtime;

/* One batch member. The arrays have the IR's vector slots, and then its scalar slots. */
struct pl_operands {
    const struct pl_runtime *runtime; /* the device's own */
    int64_t n;
    /* A scalar lies at its address as doubles, or a position as an int64_t; if it is narrow, as
     * floats or an int32_t. It has two parts if its slot is complex. */
    bool narrow[PL_MAX_OPERANDS];
    char *data[PL_MAX_OPERANDS];
    int64_t inc[PL_MAX_OPERANDS]; /* need not be set if all are 1 */
};

/* Runs a whole call on contiguous vectors with n > 0. It cannot fail, and returns 0 so that it can
 * be the last call of a function that returns a status. */
typedef int pl_entry_point(const struct pl_operands *operands);

/* What code for a signature's pattern (pattern.h) gets from its caller. */
struct pl_caller {
    const struct pl_runtime *runtime;
    /* Takes a call that does not fit, and gives its status. */
    int (*miss)(const struct pl_caller *caller, const plait_view *const *args);
    int64_t longest; /* a longer call is taken not to fit, unless it is short */
};

/* That code, for plait_run's array. */
typedef int pl_array_entry(const struct pl_caller *caller, const plait_view *args);

/* And for a built-in's function. Cast it to take the caller, and then a pointer to each view. */
typedef void pl_function_entry(void);

/* Finds the members of a batch, with one branch for every layout. */
struct pl_cursor {
    uintptr_t base;
    int64_t stride, scale; /* bytes for each member, and for each unit in the table */
    const char *table;
};

/* For a cursor without a table. */
static inline char *pl_strided_member(struct pl_cursor cursor, int64_t m)
{
    return (char *)(cursor.base + (uintptr_t)(m * cursor.stride));
}

static inline char *pl_member(struct pl_cursor cursor, int64_t m)
{
    _Static_assert(sizeof(void *) == sizeof(int64_t), "pointers and offsets share one table");
    int64_t entry;
    if (__builtin_expect(!cursor.table, 0))
        return pl_strided_member(cursor, m);
    memcpy(&entry, cursor.table + m * 8, sizeof entry);
    return (char *)(cursor.base + (uintptr_t)(entry * cursor.scale));
}

static inline double pl_read_scalar(const struct pl_operands *o, int slot, int part)
{
    return o->narrow[slot] ? ((const float *)o->data[slot])[part]
                           : ((const double *)o->data[slot])[part];
}

static inline void pl_write_scalar(const struct pl_operands *o, int slot, int part, double value)
{
    if (o->narrow[slot])
        ((float *)o->data[slot])[part] = (float)value;
    else
        ((double *)o->data[slot])[part] = value;
}

static inline void pl_write_position(const struct pl_operands *o, int slot, int64_t position)
{
    if (o->narrow[slot])
        *(int32_t *)o->data[slot] = (int32_t)position;
    else
        *(int64_t *)o->data[slot] = position;
}

#endif
