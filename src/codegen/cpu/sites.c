/* Prints the loads and stores of sites, over the primitives of cpu/simd/sites.h.
 *
 * A step of interleaved sites is as many registers as a site has components. Their lanes are loaded
 * as they lie, and converted. A lane holds 1, 2 or 4 sites' worth, and so many rounds of a perfect
 * shuffle as that has doublings sort the elements by component, whatever their number. Stores go
 * the same way back. Register 5 of vector 3 after round 1 is `in3_1_5`, or `out3_1_5`. */
#include "codegen/cpu/sites.h"

static const struct pl_slot *slot_of(const struct pl_site_printer *s, int x)
{
    return &s->p->ir->facts.vectors[x];
}

static int rounds_of(const struct pl_site_printer *s)
{
    const unsigned sites = 16U / (unsigned)pl_element_bytes(&s->p->ir->facts);
    return s->p->schedule.unsorted ? 0 : __builtin_ctz(sites);
}

/* The bytes of a vector's memory that fill a lane. */
static int lane_bytes(const struct pl_site_printer *s, int x)
{
    return pl_size(slot_of(s, x)->type) * 16 / pl_element_bytes(&s->p->ir->facts);
}

/* The last argument of pl_zip and pl_unzip. */
static int how(const struct pl_site_printer *s, int a, int b)
{
    return pl_element_bytes(&s->p->ir->facts) | a | b << 1;
}

/* Whether register r shares its memory's register with its neighbour. */
static bool is_half_of_pair(const struct pl_site_printer *s, int x, int r)
{
    const struct pl_slot *slot = slot_of(s, x);
    return pl_part_type(slot->type) == PLAIT_Q16 && lane_bytes(s, x) == 8 &&
           (r | 1) < slot->components;
}

static bool mark(uint64_t *set, int bit)
{
    const bool was = *set >> bit & 1;
    *set |= (uint64_t)1 << bit;
    return was;
}

/* The PL_PUT of a component, or PL_NONE. */
static int find_put(const struct pl_ir *ir, int x, int component)
{
    int put = ir->stores[x];
    while (put != PL_NONE && ir->nodes[put].part != component)
        put = ir->nodes[put].args[1];
    return put;
}

static bool stores_whole_sites(const struct pl_site_printer *s, int x)
{
    bool does = pl_is_interleaved(slot_of(s, x));
    for (int c = 0; c < slot_of(s, x)->components && does; c++)
        does = find_put(s->p->ir, x, c) != PL_NONE;
    return does;
}

/* A step that is not full goes through a copy. */
void pl_open_sites(const struct pl_site_printer *s)
{
    for (int x = 0; x < s->p->ir->facts.vector_count; x++) {
        const struct pl_slot *slot = slot_of(s, x);
        const int bytes = pl_step_size(slot);
        if (!pl_is_interleaved(slot) || (!slot->reads && !slot->writes))
            continue;
        pl_put_c(s->p, "_Alignas(16) char room%d[KERNEL_STEP * %d];\n", x, bytes);
        pl_put_c(s->p, "char *const sites%d = count == KERNEL_STEP ? f->x%d + i * %d : ", x, x,
                 bytes);
        if (slot->reads)
            pl_put_c(s->p, "pl_pad_sites(room%d, f->x%d + i * %d, count, %d, KERNEL_STEP);\n", x, x,
                     bytes, bytes);
        else
            pl_put_c(s->p, "room%d;\n", x);
    }
}

/* A component's elements in the step, as a struct pl_places. */
static void put_places(const struct pl_site_printer *s, int x, int c)
{
    const struct pl_slot *slot = slot_of(s, x);
    if (pl_is_interleaved(slot))
        pl_put_c(s->p, "pl_further(KERNEL_x%d(f, i, false), %d)", x, c * pl_size(slot->type));
    else
        pl_put_c(s->p, "pl_further(KERNEL_x%d(f, i, %d), %d * (f->x%d - f->x%d))", x, s->strided, c,
                 slot->companion, x);
}

/* ---- Loads ---- */

static struct pl_word value_from(const struct pl_site_printer *s, int x, const char *bits)
{
    const int type = slot_of(s, x)->type;
    const struct pl_word value = pl_word("pl_from_%s(%s)", pl_type_name(pl_part_type(type)), bits);
    return pl_is_spread(&s->p->ir->facts, x)
               ? pl_word("pl_spread_%s(%s)", pl_type_name(pl_precision(type)), value.s)
               : value;
}

static bool is_narrow(const struct pl_site_printer *s, int x)
{
    return pl_precision(slot_of(s, x)->type) != s->p->ir->facts.precision;
}

static void load_lanes(struct pl_site_printer *s, int x, int r)
{
    const int bytes = lane_bytes(s, x), distance = bytes * slot_of(s, x)->components;
    const bool is_pair = is_half_of_pair(s, x, r);
    const int first = is_pair ? r & ~1 : r;
    if (!is_pair || !(s->vectors[x].loaded[0] >> (r ^ 1) & 1))
        pl_put_c(s->p, "const pl_bits x%d_%d = pl_load_lanes(sites%d + %d, %d, %d);\n", x, first, x,
                 first * bytes, distance, bytes << is_pair);
    const struct pl_word bits = pl_word("x%d_%d", x, first);
    pl_put_c(s->p, "const pl_vf32 in%d_0_%d = (pl_vf32)%s(%s);\n", x, r,
             is_narrow(s, x) ? "pl_convert_f64" : "",
             is_pair ? pl_word("pl_split_q16(%s, %d)", bits.s, r & 1).s
                     : value_from(s, x, bits.s).s);
}

/* Of the halves of all registers, register r of the next round mixes numbers r and r + count. */
static void load_register(struct pl_site_printer *s, int x, int round, int r)
{
    const int other = r + slot_of(s, x)->components;
    if (mark(&s->vectors[x].loaded[round], r))
        return;
    if (round == 0) {
        load_lanes(s, x, r);
        return;
    }
    load_register(s, x, round - 1, r / 2);
    load_register(s, x, round - 1, other / 2);
    pl_put_c(s->p, "const pl_vf32 in%d_%d_%d = pl_zip(in%d_%d_%d, in%d_%d_%d, %d);\n", x, round, r,
             x, round - 1, r / 2, x, round - 1, other / 2, how(s, r % 2, other % 2));
}

void pl_emit_component(struct pl_site_printer *s, int number)
{
    const struct pl_node *node = &s->p->ir->nodes[number];
    const int x = node->index, c = node->part, size = pl_size(slot_of(s, x)->type);
    struct pl_word value;
    if (pl_is_interleaved(slot_of(s, x))) {
        load_register(s, x, rounds_of(s), c);
        value = pl_word(is_narrow(s, x) ? "pl_convert_f32((pl_vf64)in%d_%d_%d)" : "in%d_%d_%d", x,
                        rounds_of(s), c);
    } else {
        pl_put_c(s->p, "const pl_bits x%d_%d = pl_pad(pl_%s(", x, c,
                 s->strided ? "gather" : "load");
        put_places(s, x, c);
        pl_put_c(s->p, s->strided ? ", count, %d, 0)" : ".start, count * %d)", size);
        pl_put_c(s->p, ", count, %d, KERNEL_STEP);\n", size);
        value = value_from(s, x, pl_word("x%d_%d", x, c).s);
    }
    if (s->p->ir->facts.pads_f32 && node->precision == PLAIT_F32)
        value = pl_word("pl_twice(%s)", value.s);
    pl_put_c(s->p, "const %s v%d = (%s)%s;\n", pl_vector_type(node).s, number,
             pl_vector_type(node).s, value.s);
}

/* ---- Stores ---- */

static struct pl_word bits_from(const struct pl_site_printer *s, int x, struct pl_word value)
{
    const int type = slot_of(s, x)->type;
    if (pl_is_spread(&s->p->ir->facts, x))
        value = pl_word("pl_pack_%s(%s)", pl_type_name(pl_precision(type)), value.s);
    return pl_word("pl_to_%s(%s)", pl_type_name(pl_part_type(type)), value.s);
}

/* The last of the nodes that a register is made from. */
static int ready_at(const struct pl_site_printer *s, int x, int round, int r)
{
    if (round == rounds_of(s))
        return find_put(s->p->ir, x, r);
    const int count = slot_of(s, x)->components;
    const int a = ready_at(s, x, round + 1, 2 * r % count);
    const int b = ready_at(s, x, round + 1, (2 * r + 1) % count);
    return a > b ? a : b;
}

static void store_register(struct pl_site_printer *s, int x, int round, int r)
{
    const int count = slot_of(s, x)->components, a = 2 * r, b = 2 * r + 1;
    if (mark(&s->vectors[x].stored[round], r))
        return;
    if (round == rounds_of(s)) {
        pl_put_c(s->p, "const pl_vf32 out%d_%d_%d = (pl_vf32)%s(v%d);\n", x, round, r,
                 is_narrow(s, x) ? "pl_convert_f64" : "", find_put(s->p->ir, x, r));
        return;
    }
    store_register(s, x, round + 1, a % count);
    store_register(s, x, round + 1, b % count);
    pl_put_c(s->p, "const pl_vf32 out%d_%d_%d = pl_unzip(out%d_%d_%d, out%d_%d_%d, %d);\n", x,
             round, r, x, round + 1, a % count, x, round + 1, b % count,
             how(s, a / count, b / count));
}

static void store_lanes(struct pl_site_printer *s, int x, int r)
{
    const struct pl_slot *slot = slot_of(s, x);
    const int bytes = lane_bytes(s, x);
    const bool is_pair = is_half_of_pair(s, x, r);
    store_register(s, x, 0, r);
    if (is_pair)
        store_register(s, x, 0, r + 1);
    const struct pl_word value =
        is_narrow(s, x)
            ? pl_word("pl_convert_f32((pl_vf64)out%d_0_%d)", x, r)
            : pl_word("(pl_v%s)out%d_0_%d", pl_type_name(pl_precision(slot->type)), x, r);
    pl_put_c(s->p, "pl_store_lanes(sites%d + %d, %d, %d, %s);\n", x, r * bytes,
             bytes * slot->components, bytes << is_pair,
             is_pair ? pl_word("pl_join_q16(out%d_0_%d, out%d_0_%d)", x, r, x, r + 1).s
                     : bits_from(s, x, value).s);
}

static void store_components(const struct pl_site_printer *s, int x)
{
    const struct pl_ir *ir = s->p->ir;
    const int size = pl_size(slot_of(s, x)->type);
    const bool scatters = s->strided || pl_is_interleaved(slot_of(s, x));
    for (int put = ir->stores[x]; put != PL_NONE; put = ir->nodes[put].args[1]) {
        pl_put_c(s->p, "pl_%s(", scatters ? "scatter" : "store");
        put_places(s, x, ir->nodes[put].part);
        pl_put_c(s->p, scatters ? ", count, %d, %s, 0);\n" : ".start, count * %d, %s, false);\n",
                 size, bits_from(s, x, pl_word("v%d", put)).s);
    }
}

/* A register is stored as soon as it is known, as a site has more values than a core has room for.
 */
static void store_sites(struct pl_site_printer *s, int x, int end)
{
    for (int r = 0; r < slot_of(s, x)->components; r += 1 + is_half_of_pair(s, x, r))
        if (!(s->vectors[x].stored[0] >> r & 1) && ready_at(s, x, 0, r) < end &&
            ready_at(s, x, 0, r + is_half_of_pair(s, x, r)) < end)
            store_lanes(s, x, r);
    if (end == s->p->ir->node_count)
        pl_put_c(
            s->p,
            "if (count != KERNEL_STEP)\n    memcpy(f->x%d + i * %d, room%d, (size_t)count * %d);\n",
            x, pl_step_size(slot_of(s, x)), x, pl_step_size(slot_of(s, x)));
}

void pl_emit_site_stores(struct pl_site_printer *s, int end)
{
    const struct pl_ir *ir = s->p->ir;
    for (int x = 0; x < ir->facts.vector_count; x++) {
        const bool is_due = end == ir->node_count || ir->nodes[end - 1].index == x;
        if (!slot_of(s, x)->components || !slot_of(s, x)->writes || !is_due)
            continue;
        if (stores_whole_sites(s, x))
            store_sites(s, x, end);
        else if (end == ir->node_count)
            store_components(s, x);
    }
}
