/* The prologue and the epilogue in scalar C. The prologue's values wait in a frame. */
#include "codegen/cpu/frame.h"
#include "codegen/scalar.h"

static struct pl_word leaf(const struct pl_printer *printer, const struct pl_node *node, int lane)
{
    (void)printer;
    switch (node->op) {
    case PL_LENGTH: return pl_word("s->n");
    case PL_STATE: return pl_word("states[%d].sum[%d]", node->index, node->part);
    case PL_POSITION:
        return pl_word(node->value > 0
                           ? "s->n > 0 ? states[%1$d].at * %2$d + (int)states[%1$d].sum[1] : -1"
                           : "s->n > 0 ? states[%1$d].at : -1",
                       node->index, (int)node->value);
    default: return pl_word("s->s%d%c", node->index, "ri"[lane]);
    }
}

static struct pl_printer scalar_printer(const struct pl_c_printer *p)
{
    return (struct pl_printer){p->text, p->ir, .is_host = true, .leaf = leaf};
}

static void emit_read(const struct pl_c_printer *p)
{
    const struct pl_facts *facts = &p->ir->facts;
    pl_put_c(p, "struct KERNEL_scalars {\nint64_t n;\n");
    for (int s = 0; s < facts->scalar_count; s++)
        if (facts->scalars[s].reads)
            pl_put_c(p, "%s s%dr, s%di;\n", pl_c_type(facts->wide), s, s);
    pl_put_c(p, "};\n\nPL_INLINE struct KERNEL_scalars KERNEL_read(const struct pl_operands *o)\n"
                "{\nstruct KERNEL_scalars s = {.n = o->n};\n");
    for (int s = 0; s < facts->scalar_count; s++) {
        const struct pl_slot *slot = &facts->scalars[s];
        for (int part = 0; slot->reads && part <= pl_is_complex(slot->type); part++)
            pl_put_c(p, "s.s%d%c = pl_read_scalar(o, %d, %d);\n", s, "ri"[part],
                     facts -> vector_count + s, part);
    }
    pl_put_c(p, "return s;\n}\n\n");
}

/* Without a pass the epilogue is the whole kernel, and is not worth inlining. */
static void emit_epilogue(const struct pl_c_printer *p)
{
    const struct pl_facts *facts = &p->ir->facts;
    struct pl_printer printer = scalar_printer(p);
    pl_put_c(p,
             "%s void KERNEL_epilogue(const struct pl_operands *o, const struct KERNEL_scalars *s, "
             "const struct pl_state *states)\n{\n",
             facts->vector_count > 0 ? pl_linkage(p) : "PL_APART");
    for (int s = 0; s < facts->scalar_count; s++) {
        const struct pl_slot *slot = &facts->scalars[s];
        for (int part = 0; slot->writes && part <= (slot->kind == PL_COMPLEX); part++) {
            const struct pl_word value = pl_value(&printer, p->ir->results[s], part);
            if (slot->kind == PL_INDEX)
                pl_put_c(p, "pl_write_position(o, %d, %s);\n", facts->vector_count + s, value.s);
            else
                pl_put_c(p, "pl_write_scalar(o, %d, %d, %s);\n", facts->vector_count + s, part,
                         value.s);
        }
    }
    pl_put_c(p, "}\n\n");
}

void pl_emit_scalars(const struct pl_c_printer *p)
{
    emit_read(p);
    struct pl_printer printer = scalar_printer(p);
    pl_put_c(p, "%s bool KERNEL_skips(const struct KERNEL_scalars *s)\n{\n", pl_linkage(p));
    pl_put_c(p, "return %s;\n}\n\n",
             p->ir->skip == PL_NONE ? "false" : pl_value(&printer, p->ir->skip, 0).s);
    emit_epilogue(p);
}

/* A register with `even` and `odd` in its lanes. */
static struct pl_word broadcast(const struct pl_c_printer *p, const struct pl_node *node,
                                const char *even, const char *odd)
{
    const char *suffix = pl_type_name(node->precision);
    if (node->kind == PL_COMPLEX)
        return pl_word("pl_splat2_%s(%s, %s)", suffix, even, odd);
    if (node->kind == PL_CONDITION)
        return pl_word("pl_truth_%s(%s)", suffix, even);
    return pl_word(p->schedule.pairing == PL_SPLIT_BF16 ? "pl_splat_%s(pl_quiet_nan(%s))"
                                                        : "pl_splat_%s(%s)",
                   suffix, even);
}

/* A long formula may have thousands of these, too many for the stack if each filled a register. */
struct pl_word pl_splat(const struct pl_c_printer *p, int node)
{
    if (p->schedule.inlines)
        return pl_word("f->v%d", node);
    return broadcast(p, &p->ir->nodes[node], pl_word("f->v%d[0]", node).s,
                     pl_word("f->v%d[1]", node).s);
}

static void emit_prologue(const struct pl_c_printer *p)
{
    const struct pl_ir *ir = p->ir;
    struct pl_printer printer = scalar_printer(p);
    pl_put_c(p,
             "%s void KERNEL_prologue(struct KERNEL_frame *f, const struct pl_operands *o, "
             "const struct KERNEL_scalars *s, int64_t first, bool strided, const int *bins)\n{\n"
             "f->first = first;\nf->bins = bins;\nf->start = f->head = 0;\n"
             "f->here = pl_positions_WIDE(KERNEL_LANES);\n",
             pl_linkage(p));
    if (ir->facts.has_position)
        pl_put_c(p, "f->origin = *o->runtime->origin + first;\n");
    if (pl_borrows(ir))
        pl_put_c(p, "f->routines = pl_usable_routines(o->runtime);\n");
    for (int x = 0; x < ir->facts.vector_count; x++) {
        const struct pl_slot *slot = &ir->facts.vectors[x];
        pl_put_c(p, "f->x%d_inc = strided ? o->inc[%d] : 1;\nf->x%d = o->data[%d]", x, x, x, x);
        pl_put_c(p, slot->via ? ";\n" : " + first * f->x%d_inc * %d;\n", x, pl_step_size(slot));
    }
    for (int i = 0; i < ir->node_count; i++) {
        const struct pl_node *node = &ir->nodes[i];
        if (node->op != PL_SPLAT)
            continue;
        const struct pl_word parts[] = {pl_value(&printer, i, 0), pl_value(&printer, i, 1)};
        if (p->schedule.inlines)
            pl_put_c(p, "f->v%d = %s;\n", i, broadcast(p, node, parts[0].s, parts[1].s).s);
        for (int part = 0; !p->schedule.inlines && part <= (node->kind == PL_COMPLEX); part++)
            pl_put_c(p, "f->v%d[%d] = %s;\n", i, part, parts[part].s);
    }
    pl_put_c(p, "}\n\n");
}

void pl_emit_frame(const struct pl_c_printer *p)
{
    const struct pl_ir *ir = p->ir;
    pl_put_c(
        p, "struct KERNEL_frame {\nint64_t first; /* the element of the member that is 0 here */\n"
           "int64_t origin; /* and its position */\n"
           "const int *bins; /* for each norm, or NULL for unscaled squares */\n"
           "const struct pl_routines *routines;\n"
           "pl_mWIDE here; /* the position of each lane in the block */\n"
           "int64_t start, head; /* of this segment; and the elements that were peeled */\n"
           "bool is_short; /* the block has one accumulator */\n"
           "pl_bits (*kept)[KERNEL_KEPT_STEPS]; /* the segment's values */\n");
    for (int x = 0; x < ir->facts.vector_count; x++)
        pl_put_c(p, "char *x%d;\nint64_t x%d_inc;\n", x, x);
    for (int i = 0; i < ir->node_count; i++) {
        const struct pl_node *node = &ir->nodes[i];
        if (node->op == PL_SPLAT && p->schedule.inlines)
            pl_put_c(p, "%s v%d;\n", pl_vector_type(node).s, i);
        else if (node->op == PL_SPLAT)
            pl_put_c(p, "%s v%d[%d];\n", pl_c_type(node->precision), i,
                     1 + (node->kind == PL_COMPLEX));
    }
    pl_put_c(p, "};\n\n");
    emit_prologue(p);
}
