/* A sequence is known by a hash of what decides its formula, so all contexts count together. */
#include "core/recurring.h"
#include "core/kernel.h"
#include "core/trace.h"
#include "ir/paste.h"

struct pl_word pl_name_sequence(const struct pl_sequence *s)
{
    struct pl_word name = pl_word("%s", s->links[0].kernel->name);
    for (int i = 1; i < s->count; i++)
        name = pl_word("%s+%s", name.s, s->links[i].kernel->name);
    return strlen(name.s) > PL_MAX_NAME ? pl_word("%.*s...", PL_MAX_NAME - 3, name.s) : name;
}

static uint64_t hash_of(const struct pl_sequence *s)
{
    uint64_t hash = PL_HASH_START;
    for (const struct pl_link *link = s->links; link < s->links + s->count; link++) {
        hash = pl_hash(hash, link->kernel->name, strlen(link->kernel->name) + 1);
        hash = pl_hash(hash, &link->plan->signature, sizeof link->plan->signature);
        hash = pl_hash(hash, link->vectors, sizeof link->vectors);
    }
    return hash;
}

/* One pass loads a vector only if no call has written it before one reads it. */
static struct pl_saving saving_of(const struct pl_sequence *s)
{
    struct pl_saving saving = {0};
    uint32_t loaded = 0, written = 0;
    int bytes = s->bytes;
    for (const struct pl_link *link = s->links; link < s->links + s->count; link++) {
        const struct pl_facts *facts = link->plan->facts;
        for (int x = 0; x < facts->vector_count; x++)
            loaded |= (uint32_t)facts->vectors[x].reads << link->vectors[x] & ~written;
        for (int x = 0; x < facts->vector_count; x++)
            written |= (uint32_t)facts->vectors[x].writes << link->vectors[x];
        saving.streams += facts->reads + facts->writes;
    }
    for (int x = 0; x < s->vector_count; x++) {
        const int streams = (int)((loaded >> x & 1) + (written >> x & 1));
        saving.fused_streams += streams;
        bytes -= streams * pl_size(s->views[x].type);
    }
    saving.bytes = (double)s->call.n * (double)s->call.batch * bytes;
    return saving;
}

static char *write_formula(const void *sequence)
{
    const struct pl_sequence *s = sequence;
    struct pl_formula *formulas[PL_MOST_CALLS];
    struct pl_pasted calls[PL_MOST_CALLS] = {0};
    struct pl_diagnostic error;
    int count = 0;
    for (; count < s->count; count++) {
        const struct pl_link *link = &s->links[count];
        if (!(formulas[count] = pl_open_formula(link->kernel, &error)))
            break;
        calls[count] = (struct pl_pasted){formulas[count], &link->plan->signature,
                                          link->plan->facts, link->vectors};
    }
    char *text = count == s->count ? pl_paste(calls, count) : NULL;
    while (count-- > 0)
        pl_close_formula(s->links[count].kernel, formulas[count]);
    return text;
}

void pl_end_watch(plait_context *ctx)
{
    struct pl_sequence *s = ctx->watched;
    /* The passes over one list are no news. */
    if (s->count > 1 && s->count > ctx->watched_passes)
        pl_trace_sequence(hash_of(s), pl_name_sequence(s).s, saving_of(s), write_formula, s);
    pl_clear_sequence(s);
    ctx->watched_passes = 1;
}

void pl_watch(const struct pl_job *job)
{
    plait_context *ctx = job->ctx;
    if (!ctx->watched && !(ctx->watched = calloc(1, sizeof *ctx->watched)))
        return;
    struct pl_sequence *s = ctx->watched;
    s->most_vectors = ctx->backend->joined_vectors;
    const bool has_links = pl_has_links(job);
    for (int64_t i = 0; i < job->passes.count && (has_links || i == 0); i++) {
        struct pl_call call;
        struct pl_plan *plan = job->passes.get(&job->passes, i, &call);
        const bool is_link = has_links && pl_is_link(plan->facts, &call);
        if (!is_link || s->count == 0 || pl_holds_scalars(s, plan->facts, &call) ||
            !pl_append(s, job->kernel, plan, &call)) {
            pl_end_watch(ctx);
            if (is_link)
                pl_append(s, job->kernel, plan, &call);
        } else if (i > 0 && s->count == ctx->watched_passes + 1) {
            ctx->watched_passes++;
        }
        if (pl_writes_scalars(plan->facts))
            pl_end_watch(ctx);
    }
}
