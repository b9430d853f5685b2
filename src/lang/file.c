/* A parsed source as a whole: its memory, and the part of its text that one kernel needs. */
#include "lang/tree.h"

#include <stdlib.h>

struct pl_block {
    struct pl_block *next;
    max_align_t data[];
};

void *pl_allocate(struct pl_reporter *reporter, struct pl_file *file, size_t size)
{
    struct pl_block *block = calloc(1, sizeof *block + size);
    if (!block)
        pl_reject(reporter, PL_NO_MEMORY, pl_text_start(reporter->source), "out of memory");
    block->next = file->blocks;
    file->blocks = block;
    return block->data;
}

void pl_file_free(struct pl_file *file)
{
    while (file->blocks) {
        struct pl_block *block = file->blocks;
        file->blocks = block->next;
        free(block);
    }
    free(file);
}

struct pl_formula *pl_formula_keep(struct pl_formula *formula)
{
    formula->file->users++;
    return formula;
}

void pl_formula_free(struct pl_formula *formula)
{
    if (formula && --formula->file->users == 0)
        pl_file_free(formula->file);
}

static void mark_body(const struct pl_statement *body, bool *needed);

static void mark(const struct pl_expr *e, bool *needed)
{
    for (int i = 0; i < e->count; i++)
        mark(e->args[i], needed);
    if (e->kind != EXPR_DEFINED || needed[e->definition->number])
        return;
    needed[e->definition->number] = true;
    mark_body(e->definition->body, needed);
    mark(e->definition->value, needed);
}

static void mark_body(const struct pl_statement *body, bool *needed)
{
    for (; body; body = body->next)
        if (body->value)
            mark(body->value, needed);
}

void pl_put_formula(struct pl_text *text, const struct pl_formula *formula)
{
    bool needed[PL_MAX_DEFINITIONS] = {false};
    mark_body(formula->body, needed);
    for (const struct pl_definition *d = formula->file->definitions; d; d = d->next) {
        if (needed[d->number]) {
            pl_put_bytes(text, d->doc, (size_t)(d->end - d->doc));
            pl_put_verbatim(text, "\n");
        }
    }
    pl_put_bytes(text, formula->doc, (size_t)(formula->end - formula->doc));
}
