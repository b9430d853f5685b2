/* Nothing here fails a call: a sequence without a plan runs one by one. */
#include "core/joined.h"
#include "core/kernel.h"
#include "ir/join.h"

/* Making a plan takes about as long as joining saves on this many bytes, of which even a short call
 * is worth some. */
#define BYTES_TO_PLAN 5e7
#define BYTES_OF_A_CALL 2.5e5

struct pl_joined {
    uint64_t hash;
    double credit; /* the bytes until its plan is made; infinite once that has been tried */
    struct pl_plan *plan;
    int count;
    struct pl_link links[];
};

static struct pl_ir *join_links(const plait_context *ctx, const struct pl_joined *joined)
{
    struct pl_part parts[PL_MOST_CALLS] = {0};
    int count = 0;
    for (struct pl_ir *ir; count < joined->count; count++) {
        const struct pl_link *link = &joined->links[count];
        if (pl_kernel_ir(link->kernel, &link->plan->signature, &ir) != PLAIT_OK)
            break;
        ir->facts.reproducible = link->plan->facts->reproducible;
        parts[count] = (struct pl_part){ir, link->vectors, !ctx->backend->skips};
    }
    struct pl_ir *ir = count == joined->count ? pl_join(parts, count) : NULL;
    while (count > 0)
        free((void *)parts[--count].ir);
    return ir;
}

static void make_plan(plait_context *ctx, struct pl_joined *joined)
{
    struct pl_ir *ir = join_links(ctx, joined);
    const plait_kernel kernel = {.name = "joined", .ir = ir};
    joined->credit = INFINITY;
    if (ir && ctx->backend->plan(ctx->device, &kernel, &(struct pl_signature){0}, &joined->plan) !=
                  PLAIT_OK)
        joined->plan = NULL;
    free(ir);
}

static bool takes_over(plait_context *ctx, const struct pl_joined *joined,
                       const struct pl_call *call)
{
    const struct pl_plan *parts[PL_MOST_CALLS];
    for (int i = 0; i < joined->count; i++)
        parts[i] = joined->links[i].plan;
    return joined->plan && ctx->backend->takes_over(joined->plan, parts, joined->count, call);
}

static void drop(plait_context *ctx, struct pl_joined *joined)
{
    if (joined)
        pl_drop_plans(ctx, joined->plan);
    free(joined);
}

static struct pl_joined *remember(plait_context *ctx, struct pl_joined **set,
                                  const struct pl_sequence *s)
{
    const size_t size = (size_t)s->count * sizeof *s->links;
    int way = 0;
    while (way < PL_JOINED_WAYS &&
           !(set[way] && set[way]->hash == s->hash && set[way]->count == s->count &&
             memcmp(set[way]->links, s->links, size) == 0))
        way++;
    if (way == PL_JOINED_WAYS) {
        struct pl_joined *new = malloc(sizeof *new + size);
        if (!new)
            return NULL;
        *new = (struct pl_joined){s->hash, BYTES_TO_PLAN, NULL, s->count};
        memcpy(new->links, s->links, size);
        for (way = 0; way < PL_JOINED_WAYS - 1 && set[way];)
            way++;
        drop(ctx, set[way]);
        set[way] = new;
    }
    struct pl_joined *found = set[way];
    for (; way > 0; way--)
        set[way] = set[way - 1];
    return set[0] = found;
}

struct pl_plan *pl_find_joined(plait_context *ctx, struct pl_joins *joins,
                               const struct pl_sequence *s)
{
    const uint64_t set = (s->hash * 0x9E3779B97F4A7C15U >> 32) % PL_JOINED_SETS;
    struct pl_joined *joined = remember(ctx, joins->sets[set], s);
    if (!joined)
        return NULL;
    /* One that never comes again is not worth a plan, however long it is. */
    if (joined->credit < 0)
        make_plan(ctx, joined);
    joined->credit -=
        s->count * BYTES_OF_A_CALL + (double)s->call.n * (double)s->call.batch * s->bytes;
    return takes_over(ctx, joined, &s->call) ? joined->plan : NULL;
}

void pl_prepare_joined(plait_context *ctx, struct pl_joins *joins)
{
    for (int i = 0; i < PL_JOINED_SETS * PL_JOINED_WAYS; i++) {
        struct pl_joined *joined = joins->sets[i / PL_JOINED_WAYS][i % PL_JOINED_WAYS];
        if (joined && joined->credit < INFINITY)
            make_plan(ctx, joined);
        if (joined)
            takes_over(ctx, joined, NULL);
    }
}

void pl_drop_joined(plait_context *ctx, struct pl_joins *joins, const plait_kernel *kernel)
{
    for (int i = 0; i < PL_JOINED_SETS * PL_JOINED_WAYS; i++) {
        struct pl_joined **joined = &joins->sets[i / PL_JOINED_WAYS][i % PL_JOINED_WAYS];
        for (int link = 0; *joined && link < (*joined)->count; link++) {
            if (!kernel || (*joined)->links[link].kernel == kernel) {
                drop(ctx, *joined);
                *joined = NULL;
            }
        }
    }
}
