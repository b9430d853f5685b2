/* Unfinished reductions, between a kernel's layout (codegen/gpu/abi.h) and that of ir/state.h. */
#include "gpu/backend.h"
#include "ir/binned.h"

_Static_assert(sizeof(struct pl_bins) == PL_GPU_BINS_BYTES, "the emitter knows their size");

static void move(void *host, void *device, size_t size, bool out)
{
    memcpy(out ? host : device, out ? device : host, size);
}

static void move_value(double *host, char *values, int index, bool has_f64, bool out)
{
    float narrow = out || has_f64 ? 0 : (float)*host;
    if (has_f64) {
        move(host, values + index * sizeof *host, sizeof *host, out);
        return;
    }
    move(&narrow, values + index * sizeof narrow, sizeof narrow, out);
    if (out)
        *host = narrow;
}

void pl_move_states(const struct gpu *gpu, const struct gpu_plan *plan, const struct pl_call *call,
                    char *staged, bool out)
{
    const struct pl_facts *facts = &plan->facts;
    const struct pl_gpu_state *layout = &plan->schedule.state;
    int count = pl_state_count(facts);
    for (int64_t m = 0; count > 0 && m < call->batch; m++) {
        struct pl_state *states = call->states + m * count;
        char *bins = staged + m * layout->bytes;
        char *positions = bins + layout->bins * sizeof(struct pl_bins);
        char *values = positions + layout->positions * sizeof(int64_t);
        if (out)
            pl_init_states(facts, states);
        for (int r = 0; r < facts->reduction_count; r++) {
            const struct pl_gpu_share *share = &layout->shares[r];
            struct pl_state *state = states + r * (count / facts->reduction_count);
            move(state, bins + share->first_bins * sizeof(struct pl_bins),
                 share->bins * sizeof(struct pl_bins), out);
            if (facts->reductions[r].kind == PL_ARGMAX)
                move(&state->at, positions + share->position * sizeof(int64_t), sizeof(int64_t),
                     out);
            for (int i = 0; i < share->values; i++)
                move_value(&state->sum[i], values, share->first_value + i, gpu->target.has_f64,
                           out);
        }
    }
}
