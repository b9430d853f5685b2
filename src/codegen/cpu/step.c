/* The nodes of the pass as SIMD statements, over the primitives of cpu/simd/. */
#include "codegen/cpu/step.h"
#include "codegen/cpu/frame.h"
#include "codegen/cpu/guess.h"
#include "codegen/cpu/sites.h"
#include "codegen/cpu/sums.h"
#include "codegen/cpu/unsorted.h"
#include "ir/join.h"

#include <stdlib.h>

/* In a pair, a value belongs to half 0 or 1; or both have theirs in one register, the first in the
 * even lanes. */
enum { PACKED = 2 };

struct step {
    const struct pl_c_printer *p;
    const struct pl_ir *ir;
    bool strided;
    int halves;
    enum pl_pairing pairing;
    uint8_t uses[PL_MAX_NODES]; /* up to 2 */
    struct pl_guess *guess;     /* if this is the step's first try */
    struct pl_site_printer sites;
    pl_site_set site_sets[PL_MAX_NODES]; /* if the sites are unsorted */
};

static bool is_packed(const struct step *s, int node)
{
    return s->pairing == PL_PACK_REALS && pl_can_pack(s->ir, node);
}

static struct pl_word variable(const struct step *s, char letter, int number, int half)
{
    return pl_word(s->halves == 1 ? "%c%d" : "%c%d_%d", letter, number, half);
}

static struct pl_word value_of(const struct step *s, int number, int half)
{
    const struct pl_node *node = &s->ir->nodes[number];
    const char *suffix = pl_type_name(node->precision);
    if (node->op == PL_SPLAT)
        return pl_splat(s->p, number);
    if (is_packed(s, number) == (half == PACKED))
        return variable(s, 'v', number, half);
    if (half == PACKED)
        return pl_word("(%s)pl_pair_%s((pl_v%s)v%d_0, (pl_v%s)v%d_1)", pl_vector_type(node).s,
                       suffix, suffix, number, suffix, number);
    return pl_word("(%s)pl_%s_%s((pl_v%s)v%d_%d)", pl_vector_type(node).s, half ? "im" : "re",
                   suffix, suffix, number, PACKED);
}

/* ---- Operations ---- */

/* The operators that GNU C has for vectors. Any other operation is a primitive of its own name. */
static const char *const operators[PL_OP_COUNT] = {
    [PL_NEG] = "-", [PL_ADD] = "+", [PL_SUB] = "-", [PL_MUL] = "*", [PL_DIV] = "/",
    [PL_EQ] = "==", [PL_AND] = "&", [PL_OR] = "|",  [PL_NOT] = "~"};

static bool is_zero(const struct pl_ir *ir, int node)
{
    const struct pl_node *at = &ir->nodes[node];
    if (at->op == PL_SPLAT || at->op == PL_PAIR)
        return is_zero(ir, at->args[0]) && (at->op == PL_SPLAT || is_zero(ir, at->args[1]));
    return at->op == PL_CONST && at->value == 0;
}

/* Both lanes of a + swap(a) are equal already. */
static bool is_symmetric(const struct pl_ir *ir, int node)
{
    const struct pl_node *at = &ir->nodes[node];
    return at->op == PL_ADD && ir->nodes[at->args[1]].op == PL_SWAP &&
           ir->nodes[at->args[1]].args[0] == at->args[0];
}

static void emit_operation(const struct step *s, int number, int half)
{
    const struct pl_node *node = &s->ir->nodes[number];
    const char *suffix = pl_type_name(node->precision), *sign = operators[node->op];
    struct pl_text *text = s->p->text;
    struct pl_word args[3];
    int count = 0;
    for (; count < 3 && node->args[count] != PL_NONE; count++)
        args[count] = value_of(s, node->args[count], half);
    if (s->p->schedule.unsorted && count > 0)
        pl_align_arguments(s->ir, s->site_sets, number, args);
    pl_put(text, "const %s %s = ", pl_vector_type(node).s, variable(s, 'v', number, half).s);
    if (s->guess && node->op == PL_SELECT && s->guess->is_false[node->args[0]]) {
        /* A product with a known 1 would be dropped, and flush no subnormal number. */
        const bool hides = s->ir->nodes[node->args[2]].op == PL_SPLAT && node->kind != PL_CONDITION;
        pl_put(text, "%s(%s)", hides ? pl_word("pl_hidden_%s", suffix).s : "", args[2].s);
    } else if (node->op == PL_ELEMENT) {
        pl_put_c(s->p, "pl_count_from(f->origin + %s, count, KERNEL_LANES)",
                 half ? "i + count" : "i");
    } else if (node->op == PL_MATH) {
        pl_put(text, "pl_math%s_%s(%s, PL_MATH_%s, %s, %s)", s->p->schedule.inlines ? "" : "_apart",
               suffix, pl_is_borrowed(node->index) ? "f->routines" : "NULL",
               pl_math_name(node->index), args[0].s, args[count - 1].s);
    } else if (node->op == PL_PUT || (node->op == PL_RE && is_symmetric(s->ir, node->args[0]))) {
        pl_put(text, "%s", args[0].s);
    } else if (node->op == PL_SELECT &&
               (is_zero(s->ir, node->args[1]) || is_zero(s->ir, node->args[2]))) {
        bool first = is_zero(s->ir, node->args[1]);
        pl_put(text, "pl_or_zero_%s(%s%s, %s)", suffix, first ? "~" : "", args[0].s,
               args[1 + first].s);
    } else if (sign && count == 1) {
        pl_put(text, "%s%s", sign, args[0].s);
    } else if (sign) {
        pl_put(text, "(%s)(%s %s %s)", pl_vector_type(node).s, args[0].s, sign, args[1].s);
    } else {
        bool exact = node->op == PL_FMA && s->ir->facts.reproducible;
        pl_put(text, "pl_%s%s_%s(", exact ? "exact_" : "", pl_op_name(node->op), suffix);
        for (int a = 0; a < count; a++)
            pl_put(text, "%s%s", args[a].s, a + 1 < count ? ", " : ")");
    }
    pl_put(text, ";\n");
    if (s->guess)
        pl_make_guess(s->p, s->guess, number, variable(s, 'v', number, half).s);
}

/* ---- Memory ---- */

void pl_emit_places(const struct pl_c_printer *p)
{
    const struct pl_facts *facts = &p->ir->facts;
    for (int x = 0; x < facts->vector_count; x++) {
        const int via = facts->vectors[x].via - 1, size = pl_step_size(&facts->vectors[x]);
        pl_put_c(p,
                 "PL_INLINE struct pl_places KERNEL_x%d(const struct KERNEL_frame *f, int64_t i, "
                 "bool strided)\n{\nreturn pl_advance((struct pl_places){f->x%d, "
                 "(strided ? f->x%d_inc : 1) * %d",
                 x, x, x, size);
        if (via >= 0)
            pl_put_c(p, ", f->x%d, (strided ? f->x%d_inc : 1) * %d, %d}, i);\n}\n\n", via, via,
                     pl_size(facts->vectors[via].type), pl_size(facts->vectors[via].type));
        else
            pl_put_c(p, ", NULL, 0, 0}, i);\n}\n\n");
    }
}

/* Declares the stored bits of a vector's elements, as x3, and their value. */
static void emit_load(const struct step *s, int number, int half)
{
    const struct pl_facts *facts = &s->ir->facts;
    const struct pl_node *node = &s->ir->nodes[number];
    const int x = node->index, type = facts->vectors[x].type, size = pl_size(type);
    const char *suffix = pl_type_name(node->precision), *i = half ? "i + count" : "i";
    const struct pl_word bits = variable(s, 'x', x, half);
    const bool gathers = s->strided || facts->vectors[x].via;
    struct pl_word value = facts->pads ? pl_word("pl_pad%s(%s, count, %d, KERNEL_STEP)",
                                                 gathers ? "_gathered" : "", bits.s, size)
                                       : bits;
    value = pl_word("pl_from_%s(%s)", pl_type_name(pl_part_type(type)), value.s);
    pl_put_c(s->p, "const pl_bits %s = ", bits.s);
    if (gathers) {
        pl_put_c(s->p, "pl_gather(KERNEL_x%d(f, %s, %d), count, %d, %s);\n", x, i, s->strided, size,
                 facts->vectors[x].via ? "0" : "pl_known_increment(mode)");
    } else if (s->pairing == PL_SPLIT_BF16) {
        pl_put_c(s->p, half ? "x%d_0;\n" : "pl_load(f->x%d + i * 2, PL_BYTES);\n", x);
        value = pl_word("pl_split_bf16(%s, %d)", bits.s, half);
    } else {
        pl_put_c(s->p, "pl_load%s(f->x%d + (%s) * %d, count%s%d);\n", facts->writes ? "" : "_input",
                 x, i, size, facts->writes ? " * " : ", ", size);
    }
    if (pl_is_spread(facts, x))
        value = pl_word("pl_spread_%s(%s)", suffix, value.s);
    if (facts->pads_f32 && node->precision == PLAIT_F32)
        value = pl_word("pl_twice(%s)", value.s);
    if (s->uses[number] > 1)
        value = pl_word("pl_once_%s(%s)", suffix, value.s);
    pl_put_c(s->p, "const pl_v%s %s = %s;\n", suffix, variable(s, 'v', number, half).s, value.s);
}

/* What goes to a vector's memory. A copy is not converted and back. */
static struct pl_word stored_bits(const struct step *s, int x, int half)
{
    const int type = s->ir->facts.vectors[x].type, number = s->ir->stores[x];
    const struct pl_node *node = &s->ir->nodes[number];
    struct pl_word value = value_of(s, number, half);
    if (pl_is_copy(s->ir, x))
        return variable(s, 'x', node->index, half);
    if (s->pairing == PL_SPLIT_BF16)
        return pl_word("pl_join_bf16(%s, %s)", value.s, value_of(s, number, 1).s);
    if (pl_is_spread(&s->ir->facts, x))
        value = pl_word("pl_pack_%s(%s)", pl_type_name(pl_precision(type)), value.s);
    return pl_word("pl_to_%s(%s)", pl_type_name(pl_part_type(type)), value.s);
}

static void emit_store(const struct step *s, int x, int half)
{
    const struct pl_facts *facts = &s->ir->facts;
    const struct pl_slot *slot = &facts->vectors[x];
    const int size = pl_size(slot->type);
    const char *i = half ? "i + count" : "i";
    const char *streams = s->halves == 2 && s->p->schedule.streamed >> x & 1 ? "streams" : "false";
    const struct pl_word bits = stored_bits(s, x, half);
    if (pl_is_read_back(slot))
        pl_put_c(s->p, "pl_store(KERNEL_KEPT_AT(%d, i, %d), PL_BYTES, %s, false);\n",
                 pl_count_buffers(facts, facts->reduction_count, x), size, bits.s);
    else if (s->strided || slot->via)
        pl_put_c(s->p, "pl_scatter(KERNEL_x%d(f, %s, %d), count, %d, %s, %d);\n", x, i, s->strided,
                 size, bits.s, slot->adds ? pl_size(pl_part_type(slot->type)) : 0);
    else if (s->pairing != PL_SPLIT_BF16)
        pl_put_c(s->p, "pl_store(f->x%d + (%s) * %d, count * %d, %s, %s);\n", x, i, size, size,
                 bits.s, streams);
    else if (half == 0)
        pl_put_c(s->p, "pl_store(f->x%d + i * 2, PL_BYTES, %s, %s);\n", x, bits.s, streams);
}

/* ---- Steps ---- */

static void emit_terms(struct step *s)
{
    const struct pl_ir *ir = s->ir;
    s->sites = (struct pl_site_printer){.p = s->p, .strided = s->strided};
    int last_load = 0;
    for (int i = 0; i < ir->node_count; i++)
        last_load = ir->nodes[i].op == PL_LOAD ? i : last_load;
    pl_count_uses(ir, s->uses);
    if (s->p->schedule.unsorted)
        pl_find_site_sets(ir, s->site_sets);
    pl_open_sites(&s->sites);
    for (int i = 0; i < ir->node_count; i++) {
        if (i > last_load + 1 && ir->nodes[i - 1].op == PL_PUT)
            pl_emit_site_stores(&s->sites, i);
        if (s->guess && pl_can_raise(&ir->nodes[i]))
            pl_check_guess(s->p, s->guess);
        if (pl_loads_component(ir, i))
            pl_emit_component(&s->sites, i);
        else if (is_packed(s, i))
            emit_operation(s, i, PACKED);
        else if (ir->nodes[i].phase == PL_PASS && ir->nodes[i].op != PL_SPLAT)
            for (int half = 0; half < s->halves; half++)
                (ir->nodes[i].op == PL_LOAD ? emit_load : emit_operation)(s, i, half);
    }
    if (s->guess)
        pl_check_guess(s->p, s->guess);
    for (int half = 0; half < s->halves; half++) {
        for (int r = 0; r < ir->facts.reduction_count; r++) {
            const int16_t *terms = ir->terms[r];
            pl_emit_term(s->p, r, value_of(s, terms[0], half).s,
                         terms[1] == PL_NONE ? NULL : value_of(s, terms[1], half).s,
                         half ? "way + 1" : "way", s->strided);
        }
        if (pl_has_reduction(&ir->facts, PL_ARGMAX))
            pl_put_c(s->p, "f->here += count;\n");
    }
}

/* The step of a block that is summed again, after its stores: it loads what was computed. */
static void emit_terms_again(struct step s)
{
    const size_t size = sizeof *s.ir + (size_t)s.ir->node_count * sizeof *s.ir->nodes;
    struct pl_ir *ir = malloc(size);
    s.p->text->failed |= !ir;
    if (!ir)
        return;
    s.ir = memcpy(ir, s.ir, size);
    pl_load_stores(ir);
    pl_put_c(s.p, "if (f->bins) {\n");
    emit_terms(&s);
    pl_put_c(s.p, "return;\n}\n");
    free(ir);
}

/* Every load comes before the first store, as an output may be an input too. */
static void emit_all(struct step *s)
{
    const struct pl_ir *ir = s->ir;
    emit_terms(s);
    for (int x = 0; x < ir->facts.vector_count; x++)
        if (ir->facts.vectors[x].writes && !ir->facts.vectors[x].components)
            for (int half = 0; half < s->halves; half++)
                emit_store(s, x, half);
    pl_emit_site_stores(&s->sites, ir->node_count);
}

static void emit_body(struct step *s)
{
    if (pl_sums_from_stores(&s->ir->facts))
        emit_terms_again(*s);
    if (s->p->schedule.guesses && !s->strided) {
        struct pl_guess guess;
        s->guess = pl_open_guess(s->p, &guess);
        emit_all(s);
        pl_close_guess(s->p);
        s->guess = NULL;
    }
    emit_all(s);
    pl_put_c(s->p, "}\n\n");
}

static void open_function(const struct pl_c_printer *p, const char *name, const char *parameters)
{
    pl_put_c(p,
             "%s void KERNEL_%s(struct KERNEL_frame *f, struct KERNEL_sums *a, unsigned way, "
             "int64_t i, %s)\n{\n",
             pl_linkage(p), name, parameters);
}

void pl_emit_step(const struct pl_c_printer *p, bool strided)
{
    open_function(p, strided ? "strided_step" : "contiguous_step", "int count, int mode");
    emit_body(&(struct step){p, p->ir, strided, .halves = 1});
}

void pl_emit_pair(const struct pl_c_printer *p)
{
    open_function(p, "pair", "bool streams");
    pl_put_c(p, "const int count = KERNEL_STEP, mode = 0;\n");
    emit_body(&(struct step){p, p->ir, .halves = 2, .pairing = p->schedule.pairing});
}
