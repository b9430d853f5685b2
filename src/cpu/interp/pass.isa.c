/* The interpreter's pass over a piece, a chunk at a time. Compiled once for each ISA. */
#include "cpu/interp/buffers.h"
#include "cpu/interp/components.h"

static void count_elements(const struct frame *f, const struct pl_instruction *in)
{
    const int lanes = f->it->ir->facts.lanes;
    int64_t position = *f->operands->runtime->origin + f->first, rest = f->lanes / lanes;
    for (char *to = address(f, in->to); rest > 0; to += PL_BYTES) {
        const int count = rest < f->step ? (int)rest : f->step;
        pl_store(to, PL_BYTES, (pl_bits)pl_count_from(position, count, lanes), false);
        position += count, rest -= count;
    }
}

#define REAL float
#define VECTOR pl_vf32
#define OTHER pl_vf64
#define MASK pl_mf32
#define TYPED(name) name##_f32
#include "cpu/interp/operate-inl.h"
#include "cpu/interp/reduce-inl.h"

#define REAL double
#define VECTOR pl_vf64
#define OTHER pl_vf32
#define MASK pl_mf64
#define TYPED(name) name##_f64
#include "cpu/interp/operate-inl.h"
#include "cpu/interp/reduce-inl.h"

PL_APART void run_instructions(const struct frame *f)
{
    const struct pl_code *code = &f->it->code;
    for (const struct pl_instruction *in = code->instructions, *end = in + code->count; in != end;
         in++) {
        if (in->op >= PL_ADD_TERMS)
            in->is_f64 ? reduce_f64(f, in) : reduce_f32(f, in);
        else
            in->is_f64 ? operate_f64(f, in) : operate_f32(f, in);
    }
}

/* Runs `count` elements from `first`. */
PL_INLINE void run_chunk(struct frame *f, int64_t first, int64_t count)
{
    const struct pl_interpreter *it = f->it;
    const struct pl_facts *facts = &it->ir->facts;
    const uint64_t used = it->code.loaded | it->code.stored;
    const uint64_t buffered =
        it->takes_whole_registers && count & (f->step - 1) ? used : f->buffered & used;
    f->first = first;
    f->lanes = count * facts->lanes;
    f->bytes = (size_t)(count * pl_element_bytes(facts) + PL_BYTES - 1) & -(size_t)PL_BYTES;
    f->streamed = f->may_stream & ~buffered;
    for (int x = 0; x < facts->vector_count; x++)
        f->at[x] = f->operands->data[x] + first * it->sizes[x];
    for (uint64_t rest = buffered; rest;) {
        const int x = pl_take_bit(&rest);
        f->at[x] = f->at[PL_MAX_SLOTS] + it->space.buffers + x * it->chunk_bytes;
        if (it->code.loaded >> x & 1)
            fill_buffer(f, x, (int)count);
    }
    run_instructions(f);
    for (uint64_t rest = buffered & it->code.stored; rest;)
        empty_buffer(f, pl_take_bit(&rest), (int)count);
}

static void run_prologue(const struct frame *f)
{
    const struct pl_interpreter *it = f->it;
    pl_lanes *values = (pl_lanes *)f->at[PL_MAX_SLOTS];
    pl_bits *splats = (pl_bits *)(f->at[PL_MAX_SLOTS] + it->space.splats);
    pl_run_script(&it->prologue, f->operands, NULL, values);
    for (int i = 0; i < it->code.splat_count; i++) {
        const struct pl_node *node = &it->prologue.nodes[it->splats[i]];
        const pl_lanes v = values[it->splats[i]];
        splats[i] = node->precision == PLAIT_F64 || node->kind == PL_CONDITION
                        ? (pl_bits)pl_splat2_f64(v[0], v[1])
                        : (pl_bits)pl_splat2_f32((float)v[0], (float)v[1]);
    }
}

static void choose_buffers(struct frame *f, int place)
{
    const struct pl_interpreter *it = f->it;
    const struct pl_operands *o = f->operands;
    f->buffered = it->indexed;
    for (int x = 0; f->is_strided && x < it->ir->facts.vector_count; x++)
        f->buffered |= (uint64_t)(o->inc[x] != 1) << x;
    for (uint64_t inputs = it->code.loaded_late; inputs;) {
        const int x = pl_take_bit(&inputs);
        for (uint64_t outputs = it->code.stored; outputs;)
            f->buffered |= (uint64_t)(o->data[x] == o->data[pl_take_bit(&outputs)]) << x;
    }
    f->may_stream = place & PL_STREAMING ? it->schedule.streamed : 0;
}

/* Runs the elements before the first whole line, and gives their number. Their sums then go to the
 * last lanes, where a rotation of all lanes would have put them. */
static int64_t peel(struct frame *f, int64_t first)
{
    const struct pl_facts *facts = &f->it->ir->facts;
    const int x = f->it->schedule.aligned, size = pl_size(facts->vectors[x].type);
    const int64_t count = (int64_t)(-(uintptr_t)(f->operands->data[x] + first * size) % PL_LINE) >>
                          __builtin_ctz((unsigned)size);
    if (count == 0 || count > PL_TILE_STEPS * f->step)
        return 0;
    run_chunk(f, first, count);
    const size_t turn =
        (size_t)(count * pl_element_bytes(facts)) & ((size_t)f->ways * PL_BYTES - 1);
    for (int r = 0; r < facts->reduction_count; r++) {
        pl_bits *sums = sums_of(f, r), twice[2 * PL_MAX_ACCUMULATORS];
        for (int way = 0; way < f->ways; way++)
            twice[way] = twice[way + f->ways] = sums[way];
        for (int way = 0; way < f->ways; way++)
            sums[way] = pl_load((const char *)&twice[way] + turn, PL_BYTES);
    }
    return count;
}

static void run_chunks(struct frame *f, int64_t first, int64_t n, int place)
{
    const struct pl_interpreter *it = f->it;
    const struct pl_facts *facts = &it->ir->facts;
    const bool is_cut = facts->segment_bytes, is_far = place & PL_BEYOND_CACHE;
    int64_t length = (is_far ? it->far.chunk_bytes : it->chunk_bytes) >>
                     __builtin_ctz((unsigned)pl_element_bytes(facts));
    if (!is_cut && !f->is_strided && n >= (int64_t)PL_CHUNK_PEEL_STEPS * f->step) {
        const int64_t head = peel(f, first);
        first += head, n -= head;
    }
    if (is_far && pl_parts(place, it->far.streams) > 1) {
        const int parts = it->far.streams;
        const int64_t each = pl_distant_length(n, parts, f->step, pl_element_bytes(facts));
        for (int64_t done = 0; done < each; done += length)
            for (int part = 0; part < parts; part++)
                run_chunk(f, first + part * each + done,
                          each - done < length ? each - done : length);
        first += parts * each, n -= parts * each;
    }
    if (it->code.count == 1 && !f->buffered)
        length = n;
    /* A short rest needs no chunk of its own, unless it is a segment. */
    for (int64_t done = 0, end; done < n; done = end) {
        end = !is_cut && n - done <= length && !(it->takes_whole_registers && n & (f->step - 1))
                  ? n
                  : pl_segment_end(done, n, length, f->step);
        run_chunk(f, first + done, end - done);
    }
}

/* Sets the states. If a norm left its range, that is all done again with a scale for each. */
static void reduce_piece(struct frame *f, int64_t first, int64_t n, int place)
{
    const struct pl_facts *facts = &f->it->ir->facts;
    const bool is_f64 = facts->wide == PLAIT_F64;
    int bins[PL_MAX_REDUCTIONS];
    bool again = false;
    for (int r = 0; r < facts->reduction_count; r++) {
        if (pl_is_binned(facts, r))
            memset(state_of(f, r), 0, PL_BINNED_STATES * sizeof *f->states);
        else
            *state_of(f, r) = pl_state_init(facts->reductions[r].kind);
        is_f64 ? clear_f64(f, r) : clear_f32(f, r);
    }
    run_chunks(f, first, n, place);
    for (int r = 0; r < facts->reduction_count; r++) {
        const bool can_scale =
            facts->reductions[r].kind == PL_NORM && !facts->segment_bytes && !f->bins;
        is_f64 ? fold_f64(f, r) : fold_f32(f, r);
        bins[r] = can_scale ? pl_norm_bin(is_f64, f->states[r].sum[0]) : PL_NORM_MIDDLE;
        again |= bins[r] != PL_NORM_MIDDLE;
    }
    if (again) {
        f->bins = bins;
        reduce_piece(f, first, n, 0);
        f->bins = NULL;
    }
}

/* A norm first tries its squares unscaled, and the overflow of that is not the formula's. */
static void reduce_with_norms(struct frame *f, int64_t first, int64_t n, int place)
{
    const struct pl_facts *facts = &f->it->ir->facts;
    const pl_held held = pl_hold(FE_OVERFLOW);
    bool overflowed = false;
    reduce_piece(f, first, n, place);
    for (int r = 0; r < facts->reduction_count; r++)
        overflowed |= facts->reductions[r].kind == PL_NORM &&
                      pl_norm_overflowed(facts->wide == PLAIT_F64, &f->states[r]);
    pl_release(held, FE_OVERFLOW, overflowed);
}

PL_APART void run_piece(const struct pl_operands *o, int64_t first, int64_t n, int place,
                        struct pl_state *states, bool is_strided)
{
    const struct pl_interpreter *it = pl_program_of(o)->interpreter;
    _Alignas(PL_LINE) char room[PL_STACK_SPACE];
    struct frame f; /* too large to clear */
    f.it = it, f.operands = o, f.states = states, f.bins = NULL, f.is_strided = is_strided;
    f.step = PL_BYTES >> __builtin_ctz((unsigned)pl_element_bytes(&it->ir->facts));
    f.ways = n > (int64_t)PL_TILE_STEPS * f.step ? it->schedule.accumulators : 1;
    f.at[PL_MAX_SLOTS] = pl_borrow_space(it, room);
    run_prologue(&f);
    choose_buffers(&f, place);
    if (it->ir->facts.reduction_count == 0)
        run_chunks(&f, first, n, place);
    else
        (it->tries_squares ? reduce_with_norms : reduce_piece)(&f, first, n, place);
    pl_return_space(it, f.at[PL_MAX_SLOTS]);
}

static void run_contiguous(const struct pl_operands *o, int64_t first, int64_t n, int place,
                           struct pl_state *states)
{
    run_piece(o, first, n, place, states, false);
}

static void run_strided(const struct pl_operands *o, int64_t first, int64_t n, int place,
                        struct pl_state *states)
{
    run_piece(o, first, n, place, states, true);
}

const struct pl_interpreter_isa PL_NAME(pl_interpreter) = {PL_BYTES, PL_HAS_FMA, run_contiguous,
                                                           run_strided};
