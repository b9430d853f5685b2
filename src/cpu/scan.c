/* Shares a scan among threads, and gives it to the loops of the ISA in use. */
#include "cpu/scan.h"
#include "cpu/machine.h"
#include "cpu/threads.h"

#include <stdatomic.h>

PL_DECLARE_ISAS(const struct pl_scanner, pl_scanner);
static const struct pl_scanner *const scanners[] = {PL_EACH_ISA(pl_scanner)};

bool pl_has_good_pointers(const plait_view *view)
{
    uint64_t misaligned = plait_type_size(pl_part_type(view->type)) - 1;
    return !scanners[pl_isa]->has_bad_pointer(view->data, view->count, misaligned);
}

struct search {
    const plait_view *view;
    int64_t first, last;
    atomic_bool found;
};

static void search_part(void *job, int64_t from, int64_t to)
{
    struct search *s = job;
    int size = (int)plait_type_size(s->view->type);
    const char *start = pl_start(s->view);
    if (scanners[pl_isa]->has_bad_index(start + from * size, to - from, size, s->first, s->last))
        atomic_store_explicit(&s->found, true, memory_order_relaxed);
}

bool pl_has_good_indices(const plait_view *view, int64_t first, int64_t last)
{
    if (view->layout != PLAIT_SINGLE || view->inc != 1 || last < first)
        return false;
    struct search search = {view, first, last, false};
    double bytes = (double)view->length * (double)plait_type_size(view->type);
    pl_share(pl_threads_for(bytes, view->length), view->length, search_part, &search);
    return !search.found;
}
