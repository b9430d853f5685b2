/* Packs the states of a call, and merges the packets of two ranks. */
#include "ranks/packet.h"
#include "base/text.h"

#include <plait/plait.h>

#include <string.h>

/* The doubles, or binned sums, of a reduction that adds. */
static size_t parts_of(const struct pl_facts *facts, int r)
{
    return facts->reductions[r].kind == PL_SUM ? 2 : facts->reproducible ? 1 : 3;
}

void pl_count_states(struct pl_segment *shape, const struct pl_facts *facts, int64_t members)
{
    double *parts = facts->reproducible ? &shape->bins : &shape->sums;
    for (int r = 0; r < facts->reduction_count; r++) {
        if (pl_adds(facts->reductions[r].kind))
            *parts += (double)members * (double)parts_of(facts, r);
        else
            shape->extremes += (double)members;
    }
}

double pl_states_size(const struct pl_segment *shape)
{
    return shape->sums * sizeof(double) + shape->bins * sizeof(struct pl_bins) +
           shape->extremes * sizeof(struct pl_state);
}

double pl_tag(const struct pl_segment *shape, int64_t batch, int64_t width, int64_t rows)
{
    const int64_t counts[] = {
        batch, width, rows, (int64_t)shape->sums, (int64_t)shape->bins, (int64_t)shape->extremes};
    /* One round is nearly linear, and would let lists of 2 and 4 pass for two of 3. */
    uint64_t once = pl_hash(PL_HASH_START, counts, sizeof counts);
    return (double)(pl_hash(once, &once, sizeof once) >> 32);
}

struct pl_packer pl_packer(void *segment, const struct pl_segment *shape)
{
    struct pl_packer packer = {.sums = (double *)((struct pl_segment *)segment + 1)};
    packer.bins = (struct pl_bins *)(packer.sums + (size_t)shape->sums);
    packer.extremes = (struct pl_state *)(packer.bins + (size_t)shape->bins);
    return packer;
}

static void move(void *packed, void *own, size_t size, bool out)
{
    memcpy(out ? own : packed, out ? packed : own, size);
}

void pl_pack(struct pl_packer *packer, const struct pl_facts *facts, struct pl_state *states,
             bool out)
{
    size_t stride = (size_t)pl_state_stride(facts);
    for (int r = 0; r < facts->reduction_count; r++) {
        struct pl_state *state = &states[(size_t)r * stride];
        size_t count = parts_of(facts, r);
        if (!pl_adds(facts->reductions[r].kind)) {
            move(packer->extremes++, state, sizeof *state, out);
        } else if (facts->reproducible) {
            move(packer->bins, state, count * sizeof *packer->bins, out);
            packer->bins += count;
        } else {
            move(packer->sums, state->sum, count * sizeof *packer->sums, out);
            packer->sums += count;
        }
    }
    /* A NaN wins a search if it is the first element of all. */
    for (int r = 0; r < facts->reduction_count && out; r++) {
        const struct pl_state *nan = facts->reductions[r].first_nan
                                         ? &states[(facts->reductions[r].first_nan - 1U) * stride]
                                         : NULL;
        if (nan && nan->sum[0] == 1 && nan->at == 0)
            states[(size_t)r * stride] = *nan;
    }
}

static void merge_states(const struct pl_segment *lower, struct pl_segment *higher)
{
    struct pl_packer from = pl_packer((void *)lower, higher), into = pl_packer(higher, higher);
    for (size_t i = 0; i < (size_t)higher->sums; i++)
        into.sums[i] += from.sums[i];
    for (size_t i = 0; i < (size_t)higher->bins; i++)
        pl_bins_merge(&into.bins[i], &from.bins[i]);
    for (size_t i = 0; i < (size_t)higher->extremes; i++) {
        if (into.extremes[i].at != PL_NOWHERE)
            into.extremes[i].at += (int64_t)lower->n;
        pl_state_merge(PL_ARGMAX, &into.extremes[i], &from.extremes[i]);
    }
}

void plait_merge_packets(const void *lower, void *higher, size_t size)
{
    for (size_t done = 0; lower && higher && size - done >= sizeof(struct pl_segment);) {
        const struct pl_segment *from = (const void *)((const char *)lower + done);
        struct pl_segment *into = (void *)((char *)higher + done);
        /* Ranks that call different kernels must not pass for one. */
        if (from->room != into->room || pl_segment_size(into) > size - done) {
            into->failures += 1;
            return;
        }
        /* If the counts differ, so do the tags. */
        if (from->sums == into->sums && from->bins == into->bins &&
            from->extremes == into->extremes)
            merge_states(from, into);
        into->ranks += from->ranks;
        into->failures += from->failures;
        into->n += from->n;
        into->tags += from->tags;
        done += pl_segment_size(into);
    }
}
