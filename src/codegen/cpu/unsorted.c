/* Finds which sites each register of such a step holds, and prints what brings them together. */
#include "codegen/cpu/unsorted.h"
#include "codegen/cpu/printer.h"

static int sites_in_lane(const struct pl_ir *ir)
{
    return 16 / pl_element_bytes(&ir->facts);
}

void pl_find_site_sets(const struct pl_ir *ir, pl_site_set *sets)
{
    const int sites = sites_in_lane(ir), all = (1 << sites) - 1;
    for (int i = 0; i < ir->node_count; i++) {
        const struct pl_node *node = &ir->nodes[i];
        int some = 0, any = node->op == PL_LOAD ? all : 0;
        for (int a = 0; a < 3 && node->args[a] != PL_NONE; a++) {
            any |= sets[node->args[a]];
            some |= sets[node->args[a]] == all ? 0 : sets[node->args[a]];
        }
        if (node->op == PL_PUT || pl_loads_component(ir, i))
            some = 1 << node->part * sites / ir->facts.components;
        sets[i] = (pl_site_set)(some ? some : any);
    }
}

void pl_align_arguments(const struct pl_ir *ir, const pl_site_set *sets, int number,
                        struct pl_word args[3])
{
    const struct pl_node *node = &ir->nodes[number];
    const int all = (1 << sites_in_lane(ir)) - 1, size = pl_element_bytes(&ir->facts);
    const int first = sets[node->args[0]];
    if (node->op != PL_PUT && first && first != all && first != sets[number]) {
        /* A join of the sizes of two sites or pairs of sites (ir/fixed.c) halves those of each. */
        const struct pl_word a = args[0], b = args[1];
        for (int odd = 0; odd < 2; odd++)
            args[odd] = pl_word("(%s)pl_unzip((pl_vf32)%s, (pl_vf32)%s, %d)",
                                pl_vector_type(node).s, a.s, b.s, size | 3 * odd);
        return;
    }
    for (int a = 0; a < 3 && node->args[a] != PL_NONE; a++)
        if (sets[node->args[a]] == all && sets[number] != all)
            args[a] = pl_word("(%s)pl_repeat_site((pl_vf32)%s, %d)",
                              pl_vector_type(&ir->nodes[node->args[a]]).s, args[a].s,
                              size | __builtin_ctz(sets[number]));
}
