/* Writes the manual's page of the built-ins, in Markdown: a section for each file. */
#include "catalog.h"

#include <stdlib.h>
#include <string.h>

static void put_row(struct pl_text *text, const struct catalog *catalog,
                    const struct pl_formula *kernel)
{
    struct pl_diagnostic error;
    struct pl_signature signature = pl_uniform_signature(kernel, PLAIT_F64);
    signature.width = signature.width > 0;
    signature.rows = signature.rows > 0;
    struct pl_ir *ir = pl_lower(kernel, &signature, &error);
    pl_put(text, "| [`%s`](#%s) |", kernel->name, kernel->name);
    if (ir)
        pl_put(text, " %d | %d | %d |", ir->facts.reads, ir->facts.writes, ir->facts.flops);
    else
        pl_put(text, " | | |");
    free(ir);
    for (int flat = 1; flat >= 0; flat--) {
        for (const struct build *b = catalog->builds; b < catalog->builds + catalog->build_count;
             b++)
            if (b->formula == kernel && b->is_flat == flat && !b->signature.omit)
                pl_put(text, " `%s`", b->spelling);
        pl_put(text, " |");
    }
    pl_put(text, "\n");
}

static void put_file(struct pl_text *text, const struct catalog *catalog,
                     const struct pl_formula *first)
{
    const char *slash = strrchr(first->source.file, '/');
    pl_put(text,
           "\n## %s\n\n| Kernel | Reads | Writes | Flops | Flat entries | Other compiled loops |\n"
           "|---|---|---|---|---|---|\n",
           slash ? slash + 1 : first->source.file);
    for (const struct pl_formula *kernel = first; kernel; kernel = kernel->next)
        put_row(text, catalog, kernel);
    for (const struct pl_formula *kernel = first; kernel; kernel = kernel->next) {
        pl_put(text, "\n### %s\n\n```\n", kernel->name);
        pl_put_formula(text, kernel);
        pl_put(text, "\n```\n");
    }
}

void write_page(struct pl_text *text, const struct catalog *catalog)
{
    pl_put(
        text,
        "# The catalog\n\n"
        "Plait has %d built-in kernels. Each is the function `plait_NAME(ctx, ...)` in C and in\n"
        "Fortran, with the formula's parameters and then its results as arguments.\n"
        "`plaitc` writes this page from the formulas in `kernels/`.\n\n"
        "Reads, writes and flops are for each real element, with one member in each list. A flat\n"
        "entry is `plait_NAME_SIGNATURE(n, ...)`. On the CPU, a signature that is in neither of\n"
        "the last two columns is compiled at run time.\n",
        catalog->kernel_count);
    for (int k = 0; k < catalog->kernel_count; k++)
        if (k == 0 || !catalog->kernels[k - 1]->next)
            put_file(text, catalog, catalog->kernels[k]);
}
