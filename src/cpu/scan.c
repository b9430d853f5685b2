/* Shares a scan among threads, and gives it to the loops of the ISA in use. */
#include "cpu/scan.h"
#include "cpu/machine.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"

#include <stdatomic.h>

PL_DECLARE_ISAS(const struct pl_scanner, pl_scanner);
static const struct pl_scanner *const scanners[] = {PL_EACH_ISA(pl_scanner)};

struct search {
    const plait_view *view;
    int64_t first, last; /* of indices */
    atomic_bool found;
};

static bool finds_none(struct search search, int64_t count, size_t size, pl_work *look)
{
    pl_share(pl_threads_for((double)count * (double)size, false), count, look, &search);
    return !search.found;
}

static void look_at_pointers(void *job, int64_t from, int64_t to)
{
    struct search *s = job;
    const uint64_t misaligned = plait_type_size(pl_part_type(s->view->type)) - 1;
    const char *start = (const char *)s->view->data + from * (int64_t)sizeof(void *);
    if (scanners[pl_isa]->has_bad_pointer(start, to - from, misaligned))
        atomic_store_explicit(&s->found, true, memory_order_relaxed);
}

bool pl_has_good_pointers(const plait_view *view)
{
    return finds_none((struct search){.view = view}, view->count, sizeof(void *), look_at_pointers);
}

static void look_at_indices(void *job, int64_t from, int64_t to)
{
    struct search *s = job;
    int size = (int)plait_type_size(s->view->type);
    const char *start = pl_start(s->view);
    if (scanners[pl_isa]->has_bad_index(start + from * size, to - from, size, s->first, s->last))
        atomic_store_explicit(&s->found, true, memory_order_relaxed);
}

bool pl_has_good_indices(const plait_view *view, int64_t first, int64_t last)
{
    return view->layout == PLAIT_SINGLE && view->inc == 1 && last >= first &&
           finds_none((struct search){view, first, last, false}, view->length,
                      plait_type_size(view->type), look_at_indices);
}
