/* plait check: the errors of formula files, or else the cost of each kernel. */
#include "cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool compile_formula(plait_context *ctx, const struct pl_formula *formula,
                     const plait_kernel **kernel)
{
    char *text = malloc(formula->end - formula->source.text + 1), *end = text;
    if (!text) {
        fprintf(stderr, "plait: out of memory\n");
        return false;
    }
    /* Only line ends are kept from what stands before it, so that messages name the file's lines.
     */
    for (const char *c = formula->source.text; c < formula->end; c++)
        if (c >= formula->begin)
            *end++ = *c;
        else if (*c == '\n' || (*c == '\r' && c[1] != '\n'))
            *end++ = '\n';
    *end = '\0';
    bool ok = reported(plait_compile(ctx, text, formula->source.file, kernel));
    free(text);
    return ok;
}

plait_type usual_type(const plait_kernel *kernel)
{
    plait_cost cost;
    return plait_kernel_cost(kernel, PLAIT_F64, 1, &cost) == PLAIT_OK ? PLAIT_F64 : PLAIT_C64;
}

bool print_cost(const struct pl_formula *formula, const plait_kernel *kernel, plait_type type,
                int k)
{
    plait_cost cost;
    if (!reported(plait_kernel_cost(kernel, type, k, &cost)))
        return false;
    printf("%s, %s", formula->name, plait_type_name(type));
    if (formula->outline.lists)
        printf(", %sk = %d", formula->outline.lists & PL_J ? "j = " : "", k);
    printf(": streams %lld (%lld read, %lld written), flops %lld\n",
           (long long)cost.reads + cost.writes, (long long)cost.reads, (long long)cost.writes,
           (long long)cost.flops);
    return true;
}

static bool check_file(plait_context *ctx, const char *path)
{
    struct subject file = {0};
    bool ok = read_source(path, &file.source) && (file.formulas = read_formulas(file.source));
    for (const struct pl_formula *formula = file.formulas; formula && ok; formula = formula->next) {
        const plait_kernel *kernel = NULL;
        ok = compile_formula(ctx, formula, &kernel) && printf("%s: ", path) &&
             print_cost(formula, kernel, usual_type(kernel), USUAL_K);
        plait_kernel_free(kernel);
    }
    close_subject(&file);
    return ok;
}

int check_command(char **args)
{
    for (int i = 0; i == 0 || args[i]; i++)
        if (!args[i] || *args[i] == '-')
            return BAD_USAGE;
    plait_context *ctx = NULL;
    if (!reported(plait_open("cpu", &ctx)))
        return 1;
    bool ok = true;
    for (; *args; args++)
        ok &= check_file(ctx, *args);
    plait_close(ctx);
    return !ok;
}
