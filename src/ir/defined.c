/* A file's functions and constants. A call is lowered in place, with its arguments and `let`s as
 * values, so that no back end learns of it, and no multiply fuses across it. */
#include "ir/lower.h"

static int lower_body(struct lowering *l, const struct pl_expr *call, int frame)
{
    const struct pl_definition *d = call->definition, *outer = l->within;
    const int outer_frame = l->frame;
    l->b.reporter.call = outer ? l->b.reporter.call : call;
    l->within = d;
    l->frame = frame;
    for (const struct pl_statement *s = d->body; s; s = s->next)
        if (s->value)
            pl_lower_local(l, frame + s->number, s->value);
    int value = pl_lower_value(l, d->value);
    l->b.reporter.call = outer ? l->b.reporter.call : NULL;
    l->within = outer;
    l->frame = outer_frame;
    return value;
}

int pl_lower_defined(struct lowering *l, const struct pl_expr *e)
{
    const struct pl_definition *d = e->definition;
    if (l->constants[d->number])
        return l->constants[d->number] - 1;
    /* The operations of functions have been counted, but not those of the constants in use. */
    const int frame = l->local_count;
    l->constant_operations += d->is_function ? 0 : d->operations;
    l->local_count += d->let_count;
    if (l->constant_operations > PL_MAX_NODES || l->local_count > PL_MAX_NODES)
        REJECT(l, e, PL_MALFORMED, "more than %d operations, once the constants are written out",
               PL_MAX_NODES);

    for (int i = 0; i < e->count; i++)
        pl_lower_local(l, frame + i, e->args[i]);
    int value = lower_body(l, e, frame);
    l->local_count = frame;
    if (!d->is_function)
        l->constants[d->number] = (int16_t)(value + 1);
    return value;
}
