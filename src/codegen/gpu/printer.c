/* What the printers of a GPU kernel share: how the formula's leaves and vectors are spelled. */
#include "codegen/gpu/printer.h"

static struct pl_word leaf(const struct pl_printer *printer, const struct pl_node *node, int lane)
{
    const struct pl_gpu_emitter *e = printer->context;
    const struct pl_gpu_share *shares = e->schedule.state.shares;
    switch (node->op) {
    case PL_LENGTH: return pl_word("(wide_t)member->n");
    case PL_LOAD:
        if (e->ir->facts.vectors[node->index].components)
            return pl_word("x%d_%d%c", node->index, node->part, "ri"[lane]);
        return pl_word("x%d%c", node->index, "ri"[lane]);
    case PL_ELEMENT: return pl_word("element");
    case PL_STATE:
        if (shares[node->index].bins)
            return pl_word("plain%d[%d]", node->index, node->part);
        return pl_word("(wide_t)state->value[%d]", shares[node->index].first_value + node->part);
    case PL_POSITION:
        if (node->value > 0)
            return pl_word("member->n > 0 ? state->at[%d] * %d + (int)state->value[%d] : -1",
                           shares[node->index].position, (int)node->value,
                           shares[node->index].first_value + 1);
        return pl_word("member->n > 0 ? state->at[%d] : -1", shares[node->index].position);
    default: return pl_word("member->s%d%c", node->index, "ri"[lane]);
    }
}

struct pl_printer pl_gpu_printer(const struct pl_gpu_emitter *e)
{
    return (struct pl_printer){e->text, e->ir, .overloaded = true, .leaf = leaf, .context = e};
}

struct pl_word pl_component_offset(const struct pl_facts *facts, int x, int component)
{
    const struct pl_slot *slot = &facts->vectors[x];
    if (!slot->components || pl_is_interleaved(slot))
        return pl_word("%d", component * (1 + pl_is_complex(slot->type)));
    return pl_word("%d * (x%d - x%d)", component, slot->companion, x);
}

void pl_emit_vector_pointers(const struct pl_gpu_emitter *e)
{
    for (int x = 0; x < e->ir->facts.vector_count; x++) {
        int type = e->ir->facts.vectors[x].type;
        const char *storage = pl_storage_type(type);
        pl_put(e->text, "GLOBAL %s *const x%d = (GLOBAL %s *)AS_GLOBAL(member->x%d);\n", storage, x,
               storage, x);
        pl_put(e->text, "const int64_t x%d_inc = member->x%d_inc * %d;\n", x, x,
               1 + pl_is_complex(type));
    }
}
