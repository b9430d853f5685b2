/* Chooses the schedule of an IR. Each rule gives its reason. */
#include "codegen/cpu/schedule.h"
#include "ir/join.h"

/* A step is printed about twenty times, so the time to compile goes by its instructions. */
static bool is_short_enough_to_inline(const struct pl_ir *ir)
{
    int instructions = 0;
    for (int i = 0; i < ir->node_count; i++)
        instructions += ir->nodes[i].op == PL_MATH && ir->nodes[i].phase == PL_PASS ? 50 : 1;
    return instructions <= 256;
}

bool pl_can_pack(const struct pl_ir *ir, int number)
{
    const struct pl_node *node = &ir->nodes[number];
    bool can = node->phase == PL_PASS && node->op != PL_SPLAT && node->op != PL_LOAD &&
               node->op != PL_ELEMENT && node->kind != PL_COMPLEX;
    for (int a = 0; a < 3 && node->args[a] != PL_NONE; a++)
        can = can && ir->nodes[node->args[a]].kind != PL_COMPLEX;
    return can;
}

/* A real value fills both lanes of a complex element, so half of a root, a quotient or a function
 * is wasted. */
static bool gains_by_packing(const struct pl_ir *ir)
{
    bool pays = false, can = ir->facts.lanes == 2;
    for (int i = 0; i < ir->node_count; i++) {
        const struct pl_node *node = &ir->nodes[i];
        pays |= pl_can_pack(ir, i) && pl_is_slow(node);
        can &= node->phase != PL_PASS || node->precision == ir->facts.precision;
    }
    return pays && can;
}

/* Splitting saves the shuffles of the conversions. It changes the lane of each element, and cannot
 * round the NaN of a function, which may have any bits. */
static bool gains_by_splitting(const struct pl_ir *ir)
{
    bool gains = ir->facts.reduction_count == 0 && ir->facts.lanes == 1 && ir->facts.flops > 0 &&
                 ir->facts.precision == PLAIT_F32;
    for (int x = 0; x < ir->facts.vector_count; x++)
        gains = gains && ir->facts.vectors[x].type == PLAIT_BF16;
    for (int i = 0; i < ir->node_count; i++)
        gains = gains && ir->nodes[i].op != PL_MATH;
    return gains;
}

/* Beside a function the rare cases cost little, and a second copy of it much time to compile. */
static bool gains_by_guessing(const struct pl_ir *ir)
{
    bool pays = false, can = !ir->facts.components;
    for (int i = 0; i < ir->node_count; i++) {
        pays |= pl_is_rare(&ir->nodes[i]);
        can &= ir->nodes[i].op != PL_MATH || ir->nodes[i].phase != PL_PASS;
    }
    return pays && can;
}

/* Stores suffer more from split lines than loads. */
static int choose_aligned(const struct pl_facts *facts)
{
    int best = 0, most = -1;
    for (int x = 0; x < facts->vector_count; x++) {
        const struct pl_slot *slot = &facts->vectors[x];
        int claim = slot->writes + pl_is_write_only(slot);
        if (!slot->via && claim > most)
            best = x, most = claim;
    }
    return best;
}

/* A loop with many instructions to a cache line cannot look far enough ahead by itself. In a light
 * one, with under `least` for each vector, software prefetch only slows the hardware's. */
static uint64_t choose_prefetched(const struct pl_facts *facts, int least)
{
    uint64_t set = 0;
    for (int x = 0; x < facts->vector_count; x++) {
        const struct pl_slot *slot = &facts->vectors[x];
        bool heavy = pl_is_half(slot->type) || facts->work >= least * facts->vector_count;
        set |= (uint64_t)(heavy && slot->reads && !slot->via) << x;
    }
    return set;
}

static void choose_near(const struct pl_ir *ir, struct pl_schedule *s)
{
    const struct pl_facts *facts = &ir->facts;
    const bool reduces = facts->reduction_count > 0, is_cut = facts->segment_bytes > 0;
    s->inlines = is_short_enough_to_inline(ir);
    s->guesses = s->inlines && gains_by_guessing(ir);
    s->searches = facts->reduction_count == 1 && facts->reductions[0].kind == PL_ARGMAX &&
                  facts->writes == 0 && ir->terms[0][1] == PL_NONE;
    if (s->inlines && !is_cut) {
        s->pairing = gains_by_packing(ir)     ? PL_PACK_REALS
                     : gains_by_splitting(ir) ? PL_SPLIT_BF16
                                              : PL_UNPAIRED;
        /* At these lengths, setting up a loop costs as much as running it. */
        s->short_steps = reduces || facts->vector_count > 2 ? PL_TILE_STEPS : 2 * PL_TILE_STEPS;
    }
    s->block_steps = reduces ? facts->reductions[0].block_steps : PL_UPDATE_BLOCK_STEPS;
    s->accumulators = 1;
    for (int r = 0; r < facts->reduction_count; r++)
        if (facts->reductions[r].accumulators > s->accumulators)
            s->accumulators = facts->reductions[r].accumulators;
    /* A step over many vectors is long enough to hide the loop. A light sum in f32 has short
     * blocks, and gains from fewer turns in each. */
    s->run_steps = reduces ? s->accumulators : facts->vector_count > 4 ? 2 : 4;
    s->far_run_steps = s->run_steps;
    if (s->accumulators == 4 && facts->reductions[0].block_steps == 512 && facts->writes == 0 &&
        facts->work <= 3)
        s->run_steps = 8;

    /* Loads alone gain later from alignment. What is read back would depend on it. */
    s->aligned = choose_aligned(facts);
    s->peel_steps = facts->writes > 0 ? 16 : 32;
    for (int x = 0; x < facts->vector_count; x++)
        s->peel_steps = pl_is_read_back(&facts->vectors[x]) ? 0 : s->peel_steps;
    s->prefetched = choose_prefetched(facts, 4);
    s->prefetch_bytes = PL_PREFETCH_BYTES;
}

/* Some cores get the most from memory with six to nine streams under way. So a kernel with few
 * vectors can go through several distant parts of them at once. Those of a reduction are whole
 * blocks, which keeps its order. They share their cache sets, and so are fewer. */
static void choose_far(const struct pl_facts *facts, struct pl_schedule *s)
{
    const int count = facts->vector_count;
    const bool reduces = facts->reduction_count > 0;
    for (int x = 0; x < count && !facts->segment_bytes; x++)
        s->streamed |= (uint64_t)pl_is_write_only(&facts->vectors[x]) << x;
    s->distant_streams = 1;
    if (count > 0 && count <= 4 && !facts->scatters && !facts->segment_bytes &&
        !(reduces && (s->streamed || facts->reproducible)))
        s->distant_streams = (count == 1 || reduces ? PL_MAX_DISTANT_BLOCKS : 9) / count;
    /* A line that is left half streamed goes to memory in parts, so streaming takes pairs of steps.
     * The accumulators of a block wait in memory for its turn, which should not be too short. */
    int least = s->streamed ? 2 : reduces ? 4 : 1;
    s->far_run_steps = s->far_run_steps > least ? s->far_run_steps : least;
    s->far_prefetched = choose_prefetched(facts, reduces ? 4 : 2);
    s->all_prefetched = choose_prefetched(facts, 0);
    /* Rows have no distant streams, and so need another way to keep memory busy. */
    for (int x = 0; x < count; x++) {
        const struct pl_slot *slot = &facts->vectors[x];
        s->rows_prefetched |=
            (uint64_t)((slot->reads || slot->writes) && !slot->via && !slot->trails) << x;
    }
    /* Asking far ahead in many streams slows them all. */
    s->far_prefetch_bytes = s->distant_streams > 1 ? PL_PREFETCH_BYTES / 2 : PL_PREFETCH_BYTES;
}

/* Stores go out an element at a time anyway, so without an order to keep, small elements are not
 * worth gathering into a register. At -1 and 2, several elements come in one load. */
static void choose_strided(const struct pl_facts *facts, struct pl_schedule *s)
{
    const int type = facts->vectors[0].type;
    const bool has_order = facts->reduction_count > 0 || facts->segment_bytes;
    s->single_elements = !has_order && facts->work < 24 &&
                         (type == PLAIT_F32 || (pl_size(type) == 8 && facts->flops <= 3));
    s->strided_run_steps = has_order            ? s->accumulators
                           : s->single_elements ? 4
                           : type == PLAIT_C64  ? 2
                                                : 1;
    s->known_increments =
        s->inlines && facts->writes == 0 && !facts->segment_bytes && !pl_is_half(type);
}

/* The order of a reduction's terms is fixed, and a change of precision moves values across lanes.
 */
static bool can_leave_unsorted(const struct pl_ir *ir)
{
    const struct pl_facts *facts = &ir->facts;
    bool can = facts->all_alike && facts->reduction_count == 0 &&
               facts->components % (16 / pl_element_bytes(facts)) == 0;
    for (int x = 0; x < facts->vector_count; x++)
        can &= !facts->vectors[x].components || pl_is_interleaved(&facts->vectors[x]);
    for (int i = 0; i < ir->node_count; i++)
        can &= ir->nodes[i].phase != PL_PASS || ir->nodes[i].precision == facts->precision;
    return can;
}

/* A step of sites is as long as a run of other steps, and the hardware sees no stream in its
 * accesses, which go back and forth. */
static void choose_for_sites(const struct pl_ir *ir, struct pl_schedule *s)
{
    const struct pl_facts *facts = &ir->facts;
    s->unsorted = can_leave_unsorted(ir);
    s->pairing = PL_UNPAIRED;
    s->searches = s->single_elements = s->known_increments = false;
    s->short_steps = s->peel_steps = 0;
    s->run_steps = s->far_run_steps = s->strided_run_steps = 1;
    s->far_prefetched = s->streamed = 0;
    for (int x = 0; x < facts->vector_count; x++)
        if (pl_is_interleaved(&facts->vectors[x]) && facts->vectors[x].reads)
            s->far_prefetched |= (uint64_t)1 << x;
    s->all_prefetched = s->far_prefetched;
    s->prefetched = s->distant_streams > 1 ? 0 : s->far_prefetched;
    /* A step may take six lines of each vector, and asks for those of a later one. */
    s->prefetch_bytes = 2 * PL_PREFETCH_BYTES;
}

struct pl_schedule pl_choose_schedule(const struct pl_ir *ir)
{
    const struct pl_facts *facts = &ir->facts;
    struct pl_schedule s = {0};
    choose_near(ir, &s);
    choose_far(facts, &s);
    choose_strided(facts, &s);
    if (facts->components)
        choose_for_sites(ir, &s);
    /* These two would start again, stores and all, for a norm that has left its range. */
    if (pl_sums_from_stores(facts))
        s.short_steps = 0, s.distant_streams = 1;
    /* A grid's rows are often as short as those members. This loop does not number its points. */
    s.has_rows = s.short_steps && !facts->has_position && !pl_has_reduction(facts, PL_ARGMAX) &&
                 !(facts->reduction_count > 0 && facts->reproducible);
    s.piece_length = PL_UNTUNED_BYTES / (facts->bytes > 0 ? facts->bytes : 1);
    const int instructions = facts->work + facts->reads + facts->writes;
    s.cost = (int64_t)fmax(facts->bytes, 0.3 * instructions * pl_element_bytes(facts));
    return s;
}

/* Short chunks leave no stream idle for long. A formula of many instructions waits for those, not
 * for memory. Neither gains from software prefetch, whose bursts upset the hardware's. */
struct pl_far_chunks pl_choose_far_chunks(const struct pl_facts *facts, const struct pl_schedule *s,
                                          int instructions, int chunk_bytes)
{
    const bool is_heavy = instructions > facts->vector_count + 1;
    const int most = facts->segment_bytes ? chunk_bytes : is_heavy ? 1024 : 512;
    return (struct pl_far_chunks){most < chunk_bytes ? most : chunk_bytes,
                                  is_heavy || facts->reduction_count > 0 ? 1 : s->distant_streams};
}

static void print_set(struct pl_text *text, const char *name, uint64_t set)
{
    pl_put(text, "%s:%s", name, set ? "" : " none");
    for (int x = 0; x < PL_MAX_SLOTS; x++)
        if (set >> x & 1)
            pl_put(text, " x%d", x);
    pl_put(text, "\n");
}

void pl_print_schedule(struct pl_text *text, const struct pl_schedule *s)
{
    static const char *const pairings[] = {"", ", in pairs that pack their real values",
                                           ", in pairs that split a register of bf16"};
    pl_put(text, "steps: %s%s%s%s\n", s->inlines ? "inline" : "called",
           s->guesses ? ", first without their rare cases" : "", pairings[s->pairing],
           s->searches   ? ", for the value and then for its position"
           : s->unsorted ? ", on sites as they lie in memory"
                         : "");
    pl_put(text, "straight-line code: up to %d steps\nmain loop: %d steps a turn\n", s->short_steps,
           s->run_steps);
    pl_put(text, s->peel_steps ? "aligned: x%d, from %d steps\n" : "aligned: none\n", s->aligned,
           s->peel_steps);
    print_set(text, "prefetched", s->prefetched);
    pl_put(text, "rows of a grid: %s\n", s->has_rows ? "a loop of their own" : "one at a time");
    pl_put(text, "distant streams: %d, %d steps a turn, asking %d bytes ahead\n",
           s->distant_streams, s->far_run_steps, s->far_prefetch_bytes);
    print_set(text, "prefetched there", s->far_prefetched);
    print_set(text, "streaming stores", s->streamed);
    pl_put(text, "strided loop: %d %s a turn%s\n", s->strided_run_steps,
           s->single_elements ? "elements" : "steps",
           s->known_increments ? "; increments -1 and 2 have their own" : "");
    pl_put(text, "cost towards threads: %lld bytes an element\n", (long long)s->cost);
}
