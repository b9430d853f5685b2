/* Prepares an IR for the interpreter, so that little is left to do for each piece; and runs its
 * scalar side, which is the same on every ISA. */
#include "cpu/interp/interpreter.h"
#include "cpu/interp/prepared.h"
#include "cpu/machine.h"

#include <sched.h>
#include <stdlib.h>

PL_DECLARE_ISAS(const struct pl_interpreter_isa, pl_interpreter);

enum { ALIGNMENT = 64 };

char *pl_borrow_space(const struct pl_interpreter *interpreter, char room[PL_STACK_SPACE])
{
    struct pl_interpreter *shared = (struct pl_interpreter *)interpreter;
    if (interpreter->space.size <= PL_STACK_SPACE)
        return room;
    for (;; sched_yield()) { /* there is always one, so without memory a thread waits its turn */
        pthread_mutex_lock(&shared->lock);
        void **space = shared->spare_spaces;
        shared->spare_spaces = space ? *space : NULL;
        pthread_mutex_unlock(&shared->lock);
        if (space || (space = aligned_alloc(ALIGNMENT, interpreter->space.size)))
            return (char *)space;
    }
}

void pl_return_space(const struct pl_interpreter *interpreter, char *space)
{
    struct pl_interpreter *shared = (struct pl_interpreter *)interpreter;
    if (interpreter->space.size <= PL_STACK_SPACE)
        return;
    pthread_mutex_lock(&shared->lock);
    *(void **)space = shared->spare_spaces;
    shared->spare_spaces = space;
    pthread_mutex_unlock(&shared->lock);
}

static bool skip(const struct pl_operands *o)
{
    const struct pl_interpreter *it = pl_program_of(o)->interpreter;
    _Alignas(ALIGNMENT) char room[PL_STACK_SPACE];
    pl_lanes *values = (pl_lanes *)pl_borrow_space(it, room);
    pl_run_script(&it->skip, o, NULL, values);
    const bool skips = it->skip.count > 0 && isnan(values[it->skip.count - 1][0]); /* all ones */
    pl_return_space(it, (char *)values);
    return skips;
}

static bool has_plain_norms(const struct pl_facts *facts, const struct pl_state *states)
{
    bool has = true;
    for (int r = 0; r < facts->reduction_count; r++)
        if (facts->reductions[r].kind == PL_NORM)
            has = has && states[r].sum[PL_NORM_SMALL] == 0 && states[r].sum[PL_NORM_BIG] == 0;
    return has;
}

static void finish(const struct pl_operands *o, const struct pl_state *states)
{
    const struct pl_interpreter *it = pl_program_of(o)->interpreter;
    const struct pl_facts *facts = &it->ir->facts;
    _Alignas(ALIGNMENT) char room[PL_STACK_SPACE];
    pl_lanes *values = (pl_lanes *)pl_borrow_space(it, room);
    const struct pl_epilogue *epilogue = &it->epilogues[has_plain_norms(facts, states)];
    pl_run_script(&epilogue->script, o, states, values);
    for (int s = 0; s < facts->scalar_count; s++) {
        const struct pl_slot *slot = &facts->scalars[s];
        for (int part = 0; slot->writes && part <= (slot->kind == PL_COMPLEX); part++) {
            if (slot->kind == PL_INDEX)
                pl_write_position(o, facts->vector_count + s,
                                  (int64_t)values[epilogue->results[s]][0]);
            else
                pl_write_scalar(o, facts->vector_count + s, part,
                                values[epilogue->results[s]][part]);
        }
    }
    pl_return_space(it, (char *)values);
}

static bool make_scripts(struct pl_interpreter *it, bool has_fma)
{
    const struct pl_ir *ir = it->ir;
    int16_t skip = ir->skip;
    if (!(it->splats = calloc((size_t)it->code.splat_count + 1, sizeof *it->splats)))
        return false;
    for (int16_t i = 0, count = 0; i < ir->node_count; i++)
        if (ir->nodes[i].op == PL_SPLAT)
            it->splats[count++] = i;
    const int options = has_fma ? PL_FUSES : 0;
    bool made = pl_make_script(ir, options, &skip, 1, &it->skip) &&
                pl_make_script(ir, options, it->splats, it->code.splat_count, &it->prologue);
    for (int plain = 0; plain < 2 && made; plain++) {
        struct pl_epilogue *epilogue = &it->epilogues[plain];
        memcpy(epilogue->results, ir->results, sizeof ir->results);
        made = pl_make_script(ir, options | (plain ? PL_PLAIN_NORMS : 0), epilogue->results,
                              ir->facts.scalar_count, &epilogue->script);
    }
    return made;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static void lay_out(struct pl_interpreter *it, size_t register_bytes)
{
    const struct pl_facts *facts = &it->ir->facts;
    const struct pl_code *code = &it->code;
    const size_t values = larger(larger((size_t)it->skip.count, (size_t)it->prologue.count),
                                 (size_t)it->epilogues->script.count) *
                          sizeof(pl_lanes);
    const size_t sums =
        (size_t)(facts->reduction_count * it->schedule.accumulators) * register_bytes;
    const size_t chunks = (size_t)code->temporary_count + (size_t)facts->vector_count;
    it->space.splats = (larger(values, sums) + ALIGNMENT) & -(size_t)ALIGNMENT;
    it->space.temporaries =
        (it->space.splats + (size_t)code->splat_count * register_bytes + ALIGNMENT - 1) &
        -(size_t)ALIGNMENT;
    size_t chunk = facts->segment_bytes ? (size_t)facts->segment_bytes : PL_CHUNK_BYTES;
    while (!facts->segment_bytes && it->space.temporaries + chunks * chunk > PL_STACK_SPACE &&
           chunk > register_bytes)
        chunk /= 2;
    chunk = larger(chunk, PL_TILE_STEPS * register_bytes);
    it->chunk_bytes = (int)chunk;
    it->space.buffers = it->space.temporaries + (size_t)code->temporary_count * chunk;
    it->space.size = it->space.temporaries + chunks * chunk;
    for (struct pl_instruction *in = code->instructions; in < code->instructions + code->count;
         in++) {
        for (int i = -1; i < PL_MAX_ARGUMENTS; i++) {
            struct pl_place *place = i < 0 ? &in->to : &in->args[i];
            if (place->kind == PL_IN_SPLAT)
                place->offset =
                    (uint32_t)(it->space.splats + (size_t)place->number * register_bytes);
            else if (place->kind == PL_IN_TEMPORARY)
                place->offset = (uint32_t)(it->space.temporaries + (size_t)place->number * chunk);
        }
    }
}

static bool prepare(struct pl_interpreter *it, const struct pl_interpreter_isa *isa)
{
    const struct pl_facts *facts = &it->ir->facts;
    if (!pl_assemble(it->ir, isa->has_fma, &it->code) || !make_scripts(it, isa->has_fma))
        return false;
    it->schedule = pl_choose_schedule(it->ir);
    lay_out(it, (size_t)isa->register_bytes);
    for (int x = 0; x < facts->vector_count; x++) {
        it->indexed |= (uint64_t)(facts->vectors[x].via != 0) << x;
        it->sizes[x] = (uint8_t)pl_size(facts->vectors[x].type);
    }
    it->far = pl_choose_far_chunks(facts, &it->schedule, it->code.count, it->chunk_bytes);
    for (int i = 0; i < it->code.count; i++)
        it->takes_whole_registers |= it->code.instructions[i].op < PL_ADD_TERMS;

    it->tries_squares = pl_has_reduction(facts, PL_NORM) && !facts->reproducible;

    const bool reduces = facts->reduction_count > 0;
    const int64_t block = PL_BLOCK_LENGTH(it->schedule.block_steps,
                                          (int64_t)isa->register_bytes / pl_element_bytes(facts),
                                          facts->reproducible);
    it->loops = (struct pl_loops){.block_length = block,
                                  .piece_length = reduces ? block : it->schedule.piece_length,
                                  .cost = it->schedule.cost,
                                  .distant_streams = 1,
                                  .skip = skip,
                                  .contiguous = isa->contiguous,
                                  .finish = finish,
                                  .strided = isa->strided};
    char *first = it->space.size > PL_STACK_SPACE ? aligned_alloc(ALIGNMENT, it->space.size) : NULL;
    if (first)
        pl_return_space(it, first);
    return first || it->space.size <= PL_STACK_SPACE;
}

struct pl_interpreter *pl_interpreter_create(const struct pl_ir *ir)
{
    static const struct pl_interpreter_isa *const isas[] = {PL_EACH_ISA(pl_interpreter)};
    struct pl_interpreter *it = malloc(sizeof *it);
    if (it)
        *it = (struct pl_interpreter){.ir = ir, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (it && prepare(it, isas[pl_isa]))
        return it;
    pl_interpreter_free(it);
    return NULL;
}

void pl_interpreter_free(struct pl_interpreter *it)
{
    if (!it)
        return;
    for (void **space; (space = it->spare_spaces); free(space))
        it->spare_spaces = *space;
    free(it->code.instructions);
    free(it->skip.nodes);
    free(it->prologue.nodes);
    free(it->epilogues[0].script.nodes);
    free(it->epilogues[1].script.nodes);
    free(it->splats);
    free(it);
}

const struct pl_loops *pl_interpreter_loops(const struct pl_interpreter *interpreter)
{
    return &interpreter->loops;
}
