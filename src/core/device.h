/* The device interface: all that the core asks of a back end. Arguments arrive checked, and a
 * function that fails has set the message with pl_fail. */
#ifndef PLAIT_CORE_DEVICE_H
#define PLAIT_CORE_DEVICE_H

#include "ir/state.h"

#include <plait/plait.h>

#include <string.h>

/* How much of a kernel a call runs. Across ranks it stops before the epilogue, and goes on later.
 */
enum pl_stage {
    PL_WHOLE,
    PL_LOCAL, /* the pass: waits, and sets `states`; initial ones for a member that is skipped */
    PL_FINISH /* the epilogue on `states`, with the n of all ranks; `vectors` are not set */
};

/* One pass of a kernel, by slot. Lists and arrays are already taken apart. A vector with `via` has
 * a length of its own, and its offset is that of index 0. */
struct pl_call {
    int64_t n, batch; /* batch > 0 */
    enum pl_stage stage;
    struct pl_state *states; /* in host memory: pl_state_count of them for each member */
    const plait_view *vectors[PL_MAX_SLOTS];
    plait_view scalars[PL_MAX_SLOTS]; /* immediates, or views with one element to a member */
};

/* A kernel made ready for one signature. A back end's plan starts with this struct. */
struct pl_plan {
    const struct pl_facts *facts; /* set by the back end */
    struct pl_signature signature;
    struct pl_plan *next;
};

/* The passes of a call with lists, in order. */
struct pl_passes {
    int64_t count;
    bool revisits; /* a later pass may read what an earlier one only wrote */
    struct pl_plan *(*get)(const struct pl_passes *passes, int64_t number, struct pl_call *call);
};

struct pl_backend {
    const char *name;
    plait_status (*count)(int *count);
    /* Opens device `index`, or adopts `queue` if that is not NULL. */
    plait_status (*open)(int index, void *queue, void **device);
    void (*close)(void *device);
    const plait_info *(*info)(void *device);
    plait_status (*set_queue)(void *device, void *queue);
    plait_status (*wait)(void *device);

    plait_status (*alloc)(void *device, size_t size, void **data);
    void (*free)(void *device, void *data);
    /* Why a kernel cannot use the bytes [low, high) from `data`, as in "is in host memory, but
     * ..."; or NULL. */
    const char *(*refuse)(void *device, plait_memory memory, const void *data, int64_t low,
                          int64_t high);
    plait_status (*transfer)(void *device, const plait_view *from, const plait_view *to,
                             size_t size);

    /* A mailbox receives a copy without blocking. `contents` is NULL until it has arrived. */
    plait_status (*create_mailbox)(void *device, size_t size, void **mailbox);
    void (*free_mailbox)(void *device, void *mailbox);
    plait_status (*post)(void *device, void *mailbox, const plait_view *from, size_t size);
    plait_status (*collect)(void *device, void *mailbox, bool wait, const void **contents);

    plait_status (*plan)(void *device, const plait_kernel *kernel,
                         const struct pl_signature *signature, struct pl_plan **plan);
    void (*drop)(void *device, struct pl_plan *plan);
    /* With `prepare_only`, compiles and allocates for the call, and runs nothing. */
    plait_status (*run)(void *device, struct pl_plan *plan, const struct pl_call *call,
                        bool prepare_only);
    /* May be NULL. Runs a call that is plainly right for one of a kernel's plans, and else returns
     * false, having done nothing: the call then gets the full checks. */
    bool (*run_plainly)(const struct pl_plan *plans, const plait_view *const *args,
                        bool reproducible);
    /* The CPU's alone. Quick looks through a checked view in host memory for a null or misaligned
     * pointer, or an index outside [first, last]. False means that it needs the full check. */
    bool (*has_good_pointers)(const plait_view *view);
    bool (*has_good_indices)(const plait_view *view, int64_t first, int64_t last);
    /* May be NULL. Runs several passes over long vectors, with less traffic than one by one. */
    plait_status (*run_passes)(void *device, const struct pl_passes *passes, bool prepare_only);
};

extern const struct pl_backend pl_cpu_backend, pl_opencl_backend, pl_cuda_backend;

/* The kernel's IR for a signature, to be freed with free(). */
plait_status pl_kernel_ir(const plait_kernel *kernel, const struct pl_signature *signature,
                          struct pl_ir **ir);

static inline bool pl_is_batch(const plait_view *view)
{
    return view->layout >= PLAIT_STRIDED && view->layout <= PLAIT_OFFSETS;
}

static inline bool pl_has_table(const plait_view *view)
{
    return view->layout == PLAIT_POINTERS || view->layout == PLAIT_OFFSETS;
}

/* Finds the members of a view in host memory, with one branch for every layout. */
struct pl_cursor {
    uintptr_t base;
    int64_t stride, scale; /* bytes for each member, and for each unit in the table */
    const char *table;
};

static inline struct pl_cursor pl_cursor(const plait_view *view)
{
    int64_t size = (int64_t)plait_type_size(view->type);
    uintptr_t offset = (uintptr_t)(view->offset * size), start = (uintptr_t)view->data + offset;
    switch (view->layout) {
    case PLAIT_STRIDED: return (struct pl_cursor){start, view->stride * size, 0, NULL};
    case PLAIT_POINTERS: return (struct pl_cursor){offset, 0, 1, view->data};
    case PLAIT_OFFSETS: return (struct pl_cursor){start, 0, size, view->offsets};
    default: return (struct pl_cursor){start, 0, 0, NULL};
    }
}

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

#endif
