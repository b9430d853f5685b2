/* plait explain: what becomes of a formula. */
#include "cli.h"

#include "cpu/catalog.h"
#include "codegen/emit.h"

#include <stdio.h>
#include <stdlib.h>

struct request {
    const char *signature, *target;
    bool only_source, only_element;
};

static void put_source(struct pl_text *text, const struct pl_variant *variant, const char *target)
{
    if (strcmp(target, "c") != 0) {
        struct pl_gpu_target gpu = {.is_cuda = strcmp(target, "cuda") == 0, .has_f64 = true};
        pl_emit_gpu(text, variant->formula->name, variant->ir, gpu);
    } else if (pl_cpu_obstacle(variant->ir)) {
        pl_put(text, "/* This runs on the tile evaluator: %s. */\n", pl_cpu_obstacle(variant->ir));
    } else {
        pl_emit_cpu(text, variant);
    }
}

static void put_summary(struct pl_text *text, const struct pl_variant *variant,
                        const char *spelling, const struct pl_signature *signature)
{
    const struct pl_formula *formula = variant->formula;
    const struct pl_facts *facts = &variant->ir->facts;
    printf("%.*s\n\n", (int)(formula->end - formula->doc), formula->doc);
    pl_put(text, "signature: %s", spelling);
    if (formula->outline.lists)
        pl_put(text, ", for one pass over %d values of k", signature->width);
    if (formula->outline.lists & PL_J)
        pl_put(text, " and %d of j", signature->rows);
    pl_put(text, "\nstreams: %d (%d read, %d written), %d bytes per element\n",
           facts->reads + facts->writes, facts->reads, facts->writes, facts->bytes);
    pl_put(text, "flops: %d per element\n", facts->flops);
}

static bool explain_formula(const struct pl_formula *formula, const struct request *request)
{
    struct pl_signature signature;
    struct pl_diagnostic error;
    const char *spelling = request->signature ? request->signature : "f64";
    if (!pl_parse_signature(formula, spelling, &signature)) {
        fprintf(stderr, "plait: '%s' is not a signature of %s, such as f32, c64_r or f32_f64\n",
                spelling, formula->name);
        return false;
    }
    struct pl_ir *ir = pl_lower(formula, &signature, &error);
    if (!ir && !request->signature && pl_parse_signature(formula, spelling = "c64", &signature))
        ir = pl_lower(formula, &signature, &error);
    if (!ir) {
        fprintf(stderr, "%s\n", error.text);
        return false;
    }

    char name[PL_MAX_NAME + 32];
    snprintf(name, sizeof name, "%s_%s", formula->name, spelling);
    struct pl_variant variant = {formula, ir, name, formula->outline.lists};
    struct pl_text text = {0};
    bool all = !request->only_source && !request->only_element;
    if (all) {
        put_summary(&text, &variant, spelling, &signature);
        pl_put(&text, "\n---- per element, to paste ----\n\n");
    }
    if (!request->only_source)
        pl_emit_element(&text, &variant);
    if (all)
        pl_put(&text, "\n---- generated source (%s) ----\n\n", request->target);
    if (!request->only_element)
        put_source(&text, &variant, request->target);
    fputs(text.failed ? "plait: out of memory\n" : text.data, text.failed ? stderr : stdout);
    free(text.data);
    free(ir);
    return !text.failed;
}

static bool is_target(const char *name)
{
    return strcmp(name, "c") == 0 || strcmp(name, "opencl") == 0 || strcmp(name, "cuda") == 0;
}

int explain_command(char **args)
{
    struct request request = {.target = "c"};
    const char *name;
    const struct option options[] = {{"--signature", &request.signature, NULL},
                                     {"--target", &request.target, NULL},
                                     {"--source", NULL, &request.only_source},
                                     {"--element", NULL, &request.only_element},
                                     {0}};
    if (!read_options(args, options, &name) || !is_target(request.target) ||
        (request.only_source && request.only_element))
        return BAD_USAGE;
    struct subject subject;
    bool ok = open_subject(name, &subject);
    for (const struct pl_formula *formula = subject.formulas; formula && ok;
         formula = formula->next)
        ok = explain_formula(formula, &request);
    close_subject(&subject);
    return !ok;
}
