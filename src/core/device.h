/* The device interface: all that the core asks of a back end, and all that it knows of one.
 * Arguments arrive checked, and a function that fails has set the message with pl_fail. */
#ifndef PLAIT_CORE_DEVICE_H
#define PLAIT_CORE_DEVICE_H

#include "ir/states.h"

#include <plait/plait.h>

/* How much of a kernel a call runs. Across ranks it stops before the epilogue, and goes on later.
 */
enum pl_stage {
    PL_WHOLE,
    PL_LOCAL, /* the pass: waits, and sets `states`; initial ones for a member that is skipped */
    PL_FINISH /* the epilogue on `states`, with the n of all ranks; `vectors` are not set */
};

enum pl_intent {
    PL_RUN,
    PL_RESERVE, /* runs nothing, but allocates what the call needs and makes it able to run */
    PL_PREPARE  /* the same, and waits until the call's engine is final */
};

enum { PL_ROW_AXES = PLAIT_MAX_AXES - 1 };

/* The n points of a grid, as rows. Row (i, j, k) of vector x starts i * pitch[x][0] + j *
 * pitch[x][1]
 * + k * pitch[x][2] elements after the first, which is the vector's view. i counts fastest. */
struct pl_rows {
    int64_t length; /* of a row; 0 if the vectors are plain ones, and then the rest is not set */
    int64_t count[PL_ROW_AXES], pitch[PL_MAX_SLOTS][PL_ROW_AXES];
};

/* One pass of a kernel, by slot. Lists and arrays are already taken apart. A vector with `via` has
 * a length of its own, and its offset is that of index 0. */
struct pl_call {
    int64_t n, batch;      /* batch > 0 */
    const int64_t *origin; /* the position of a first element; it lasts as long as the plan */
    enum pl_stage stage;
    bool is_distinct;        /* it is known that no element is written twice through indices */
    struct pl_state *states; /* in host memory: pl_state_count of them for each member */
    struct pl_rows rows;
    const plait_view *vectors[PL_MAX_SLOTS];
    plait_view scalars[PL_MAX_SLOTS]; /* immediates, or views with one element to a member */
};

/* A kernel made ready for one signature. A back end's plan starts with this struct, zeroed. */
struct pl_plan {
    struct pl_caller caller; /* first, so that it leads here. The back end sets its runtime */
    /* A device that computes in host memory may have these ways to run a call that fits `pattern`,
     * and may change them whenever it runs. The first two need the third. */
    pl_array_entry *on_array;
    pl_function_entry *on_views;
    pl_entry_point *entry;
    const struct pl_pattern *pattern;
    uint64_t epoch; /* of the context when the checker last accepted the signature; or 0 */

    int unpaid; /* the sequences in a row that it has started, and that saved no stream */
    struct pl_plan *next;
    plait_context *ctx;
    const plait_kernel *kernel;
    const struct pl_facts *facts; /* set by the back end */
    struct pl_signature signature;
};

/* The passes of a call with lists, in order. */
struct pl_passes {
    int64_t count;
    bool revisits; /* a later pass may read what an earlier one only wrote */
    struct pl_plan *(*get)(const struct pl_passes *passes, int64_t number, struct pl_call *call);
};

struct pl_backend {
    const char *name;
    bool has_numbers;         /* its devices are named as in "opencl:1" */
    bool in_host_memory;      /* its vectors are */
    bool always_has_rows;     /* any of its plans can run a grid, so signatures need not say */
    const struct pl_raw *raw; /* core/raw.h */
    plait_status (*count)(int *count);
    /* Opens device `index`, or adopts `queue` if that is not NULL. */
    plait_status (*open)(int index, void *queue, void **device);
    void (*close)(void *device);
    const plait_info *(*info)(void *device);
    plait_status (*set_queue)(void *device, void *queue);
    plait_status (*wait)(void *device);

    plait_status (*alloc)(void *device, size_t size, void **data);
    void (*free)(void *device, void *data);
    /* Memory for one call's own use, which the next call on the same queue may get too. */
    plait_status (*borrow)(void *device, size_t size, void **data);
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
    plait_status (*run)(void *device, struct pl_plan *plan, const struct pl_call *call,
                        enum pl_intent intent);
    /* Whether the plan of joined calls is to run in place of theirs now: it must give their bits,
     * and be no slower. Without a call, it first waits until the plan's engine is final. */
    bool (*takes_over)(struct pl_plan *joined, const struct pl_plan *const *parts, int count,
                       const struct pl_call *call);
    int64_t unjoined_bytes; /* of a vector, up to which deferring costs more than it saves */
    int joined_vectors;     /* the most that a joined pass gains from, or 0 for any number */

    /* The rest may be NULL. What runs a call now, as plait_bound_engine names it. */
    const char *(*engine)(struct pl_plan *plan, const struct pl_call *call);
    /* The largest pass over lists that the device has the registers for. Else PL_NARROW. */
    enum pl_pass_size (*largest_pass)(void *device);
    /* Whether a call whose members share their scalars is skipped. If the host cannot tell, joined
     * calls choose element by element. */
    bool (*skips)(const struct pl_plan *plan, const struct pl_call *call);
    /* Runs the passes over vectors longer than `blocked_length` together, a block of each in turn.
     */
    plait_status (*run_blocked)(void *device, const struct pl_passes *passes,
                                enum pl_intent intent);
    int64_t blocked_length;
    /* Quick looks through a checked view for a null or misaligned pointer in host memory, or an
     * index outside [first, last]. False means that it needs the full check. */
    bool (*has_good_pointers)(const plait_view *view);
    bool (*has_good_indices)(const plait_view *view, int64_t first, int64_t last);
};

/* All back ends, the default first, and then NULL. src/backends.c has them. */
extern const struct pl_backend *const pl_backends[];

/* Opens a context on one of them. */
plait_status pl_open_context(const struct pl_backend *backend, int index, void *queue,
                             plait_context **out);

static inline bool pl_is_batch(const plait_view *view)
{
    return view->layout >= PLAIT_STRIDED && view->layout <= PLAIT_OFFSETS;
}

static inline bool pl_has_table(const plait_view *view)
{
    return view->layout == PLAIT_POINTERS || view->layout == PLAIT_OFFSETS;
}

/* Element 0 of a single vector in host memory. */
static inline void *pl_start(const plait_view *view)
{
    return (char *)view->data + view->offset * pl_size(view->type);
}

static inline struct pl_cursor pl_cursor(const plait_view *view)
{
    int64_t size = pl_size(view->type);
    uintptr_t offset = (uintptr_t)(view->offset * size), start = (uintptr_t)view->data + offset;
    switch (view->layout) {
    case PLAIT_STRIDED: return (struct pl_cursor){start, view->stride * size, 0, NULL};
    case PLAIT_POINTERS: return (struct pl_cursor){offset, 0, 1, view->data};
    case PLAIT_OFFSETS: return (struct pl_cursor){start, 0, size, view->offsets};
    default: return (struct pl_cursor){start, 0, 0, NULL};
    }
}

#endif
