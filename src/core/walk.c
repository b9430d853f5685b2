/* Cuts views into rows of evenly spaced elements, and merges the rows through a heap. */
#include "core/walk.h"
#include "base/error.h"
#include "core/overlap.h"

struct row {
    uintptr_t next, last, step;
    int32_t view, size;
};

/* Rows run along the longest axis, so that there are few. */
plait_status pl_add_to_walk(struct pl_walk *walk, const plait_view *view, int32_t number)
{
    const struct pl_lattice l = pl_lattice_of(view);
    int along = 0;
    for (int d = 1; d < l.axes; d++)
        along = l.most[d] > l.most[along] ? d : along;
    const uintptr_t step = (uintptr_t)llabs(l.step[along]);
    size_t count = 1, counts[PL_LATTICE_AXES] = {1, 1, 1, 1, 1};
    for (int d = 0; d < l.axes; d++) {
        counts[d] = d != along && l.step[d] ? (size_t)l.most[d] + 1 : 1;
        if (__builtin_mul_overflow(count, counts[d], &count) || count >> 48)
            return pl_out_of_memory();
    }
    const plait_status status = pl_reserve(walk->rows, (walk->count + count) * sizeof(struct row));
    struct row *rows = walk->rows->data;
    for (size_t i = 0; i < count && status == PLAIT_OK; i++) {
        uintptr_t first = l.low;
        for (size_t d = 0, rest = i; d < PL_LATTICE_AXES; rest /= counts[d++])
            first += rest % counts[d] * (uintptr_t)llabs(l.step[d]);
        rows[walk->count++] = (struct row){first, first + step * (uintptr_t)l.most[along], step,
                                           number, (int32_t)l.size};
    }
    return status;
}

static void sift_down(struct row *rows, size_t count, size_t at)
{
    const struct row row = rows[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && rows[child + 1].next < rows[child].next;
        if (row.next <= rows[child].next)
            break;
        rows[at] = rows[child];
    }
    rows[at] = row;
}

bool pl_walk_on(struct pl_walk *walk, struct pl_visit *visit)
{
    struct row *rows = walk->rows->data;
    if (walk->count == 0)
        return false;
    for (size_t i = walk->begun ? 0 : walk->count / 2; i > 0; i--)
        sift_down(rows, walk->count, i - 1);
    walk->begun = true;
    *visit = (struct pl_visit){rows->next, rows->next + (uintptr_t)rows->size, rows->view};
    if (rows->next == rows->last)
        *rows = rows[--walk->count];
    else
        rows->next += rows->step;
    sift_down(rows, walk->count, 0);
    return true;
}
