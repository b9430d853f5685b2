/* plait check: the errors of formula files, or else the warnings and the cost of each kernel. */
#include "cli.h"

#include "core/kernel.h"

#include <stdio.h>

bool compile_formula(plait_context *ctx, const struct pl_formula *formula,
                     const plait_kernel **kernel)
{
    return reported(pl_make_kernel(ctx, (struct pl_formula *)formula, kernel));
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

static void print_warning(const char *text)
{
    fprintf(stderr, "%s\n", text);
}

static bool check_file(plait_context *ctx, const char *path)
{
    struct subject file = {0};
    bool ok = read_source(path, &file.source) && (file.formulas = read_formulas(file.source));
    for (const struct pl_formula *formula = file.formulas; formula && ok; formula = formula->next) {
        const plait_kernel *kernel = NULL;
        ok = reported(pl_warn(formula, print_warning) ? PLAIT_OK : pl_out_of_memory()) &&
             compile_formula(ctx, formula, &kernel) && printf("%s: ", path) &&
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
