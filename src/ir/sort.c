/* The last rewriting of an IR. What no output needs is dropped, and the pass is put in the order in
 * which engines run it: a value comes just before its first use, so that few are kept at once. */
#include "ir/build.h"

#include <assert.h>
#include <string.h>

/* Each array has an entry for each node of `from`. */
struct sorter {
    const struct pl_ir *from;
    struct pl_ir *to;
    int16_t *places;                         /* in `to`, or one of the three below */
    int16_t *heights;                        /* the longest chain of the pass that ends in it */
    int reductions[PL_MAX_BLOCK_REDUCTIONS]; /* the same as `places`, for them */
};

enum { DEAD = -1, NEEDED = -2, OUTPUT = -3 /* it is stored, or a term */ };

static bool reads_state(const struct pl_node *node)
{
    return node->op == PL_STATE || node->op == PL_POSITION;
}

static void mark(struct sorter *s, int node, int16_t how)
{
    if (node != PL_NONE && s->places[node] != OUTPUT)
        s->places[node] = how;
}

static void mark_needed(struct sorter *s)
{
    const struct pl_ir *ir = s->from;
    mark(s, ir->skip, NEEDED);
    for (int i = 0; i < PL_MAX_SLOTS; i++) {
        mark(s, ir->stores[i], OUTPUT);
        mark(s, ir->results[i], NEEDED);
    }
    for (int i = ir->node_count - 1; i >= 0; i--) {
        const struct pl_node *node = &ir->nodes[i];
        for (int a = 0; a < 3 && s->places[i] != DEAD; a++)
            mark(s, node->args[a], NEEDED);
        int r = s->places[i] != DEAD && reads_state(node) ? node->index : PL_NONE;
        for (; r != PL_NONE; r = ir->facts.reductions[r].first_nan - 1) {
            s->reductions[r] = NEEDED;
            mark(s, ir->terms[r][0], OUTPUT);
            mark(s, ir->terms[r][1], OUTPUT);
        }
    }
}

static int16_t place_of(const struct sorter *s, int node)
{
    assert(node == PL_NONE || s->places[node] >= 0);
    return node == PL_NONE ? PL_NONE : s->places[node];
}

static void append(struct sorter *s, int number)
{
    struct pl_node node = s->from->nodes[number];
    for (int a = 0; a < 3; a++)
        node.args[a] = place_of(s, node.args[a]);
    if (reads_state(&node))
        node.index = (uint8_t)s->reductions[node.index];
    s->places[number] = (int16_t)s->to->node_count;
    s->to->nodes[s->to->node_count++] = node;
}

/* Appends a node after its arguments, the highest first. A chain can be thousands long, so this
 * does not recurse. */
static void append_tree(struct sorter *s, int root, int16_t *stack)
{
    stack[0] = (int16_t)root;
    for (int top = 0; top >= 0;) {
        const int16_t *args = s->from->nodes[stack[top]].args;
        int next = PL_NONE;
        for (int a = 0; a < 3 && args[a] != PL_NONE; a++)
            if (s->places[args[a]] < 0 &&
                (next == PL_NONE || s->heights[args[a]] > s->heights[next]))
                next = args[a];
        if (next == PL_NONE)
            append(s, stack[top--]);
        else
            stack[++top] = (int16_t)next;
    }
}

static void append_nodes(struct sorter *s)
{
    const struct pl_ir *ir = s->from;
    int16_t stack[ir->node_count + 1];
    for (int phase = PL_PROLOGUE; phase <= PL_EPILOGUE; phase++) {
        for (int i = 0; i < ir->node_count; i++) {
            const struct pl_node *node = &ir->nodes[i];
            if (node->phase != phase || s->places[i] >= DEAD)
                continue;
            for (int a = 0; a < 3 && node->args[a] != PL_NONE && node->op != PL_SPLAT; a++)
                if (phase == PL_PASS && s->heights[i] <= s->heights[node->args[a]])
                    s->heights[i] = (int16_t)(s->heights[node->args[a]] + 1);
            if (phase != PL_PASS || s->places[i] == OUTPUT)
                append_tree(s, i, stack);
        }
    }
}

void pl_sort_ir(const struct pl_ir *ir, struct pl_ir *sorted)
{
    int16_t places[ir->node_count + 1], heights[ir->node_count + 1];
    struct sorter s = {ir, sorted, places, heights, {0}};
    memset(places, 0xFF, sizeof places); /* DEAD */
    memset(heights, 0, sizeof heights);
    *sorted = *ir;
    sorted->node_count = sorted->facts.reduction_count = 0;
    mark_needed(&s);
    for (int r = 0; r < ir->facts.reduction_count; r++)
        s.reductions[r] = s.reductions[r] == NEEDED ? sorted->facts.reduction_count++ : DEAD;
    append_nodes(&s);

    sorted->skip = place_of(&s, ir->skip);
    for (int i = 0; i < PL_MAX_SLOTS; i++) {
        sorted->stores[i] = place_of(&s, ir->stores[i]);
        sorted->results[i] = place_of(&s, ir->results[i]);
    }
    for (int r = 0; r < ir->facts.reduction_count; r++) {
        struct pl_reduction reduction = ir->facts.reductions[r];
        if (s.reductions[r] == DEAD)
            continue;
        if (reduction.first_nan)
            reduction.first_nan = (uint8_t)(1 + s.reductions[reduction.first_nan - 1]);
        sorted->facts.reductions[s.reductions[r]] = reduction;
        for (int t = 0; t < 2; t++)
            sorted->terms[s.reductions[r]][t] = place_of(&s, ir->terms[r][t]);
    }
}
