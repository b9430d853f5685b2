/* plait explain: what becomes of a formula. */
#include "cli.h"

#include "codegen/cpu/cpu.h"
#include "codegen/cpu/schedule.h"
#include "codegen/element.h"
#include "codegen/gpu/gpu.h"

#include <stdio.h>
#include <stdlib.h>

enum part { IR, SCHEDULE, ELEMENT, SOURCE, PARTS };

struct request {
    const char *signature, *target;
    bool only[PARTS];
};

/* C source that is asked for alone has its prelude, so that it can be compiled. */
static void put_part(struct pl_text *text, const struct pl_formula *formula, const struct pl_ir *ir,
                     enum part part, const struct request *request, const char *name)
{
    const bool is_cpu = strcmp(request->target, "c") == 0;
    const struct pl_gpu_target gpu = {.dialect = pl_find_dialect(request->target), .has_f64 = true};
    if (part == IR) {
        pl_print_ir(text, ir, formula);
    } else if (part == ELEMENT) {
        pl_emit_element(text, formula, ir);
    } else if (part == SCHEDULE && is_cpu) {
        const struct pl_schedule schedule = pl_choose_schedule(ir);
        pl_print_schedule(text, &schedule);
    } else if (part == SCHEDULE) {
        const struct pl_gpu_schedule schedule = pl_gpu_schedule(ir, gpu);
        pl_print_gpu_schedule(text, &schedule);
        pl_print_gpu_fallbacks(text, &formula->outline, ir, gpu);
    } else if (is_cpu) {
        if (request->only[SOURCE])
            pl_emit_prelude(text);
        pl_emit_loops(text, ir, name, PL_COMPLETE);
    } else {
        pl_emit_gpu(text, formula->name, ir, gpu);
    }
}

static void put_summary(struct pl_text *text, const struct pl_formula *formula,
                        const struct pl_facts *facts, const char *spelling,
                        const struct pl_signature *signature)
{
    pl_put_formula(text, formula);
    pl_put(text, "\n\nsignature: %s", spelling);
    if (formula->outline.lists)
        pl_put(text, ", for one pass over %d values of k", signature->width);
    if (formula->outline.lists & PL_J)
        pl_put(text, " and %d of j", signature->rows);
    pl_put(text, "\nstreams: %d (%d read, %d written), %d bytes per element\n",
           facts->reads + facts->writes, facts->reads, facts->writes, facts->bytes);
    pl_put(text, "flops: %d per element\n", facts->flops);
}

static int count_parts(const struct request *request)
{
    return request->only[IR] + request->only[SCHEDULE] + request->only[ELEMENT] +
           request->only[SOURCE];
}

static bool explain_formula(const struct pl_formula *formula, const struct request *request)
{
    struct pl_signature signature;
    struct pl_diagnostic error;
    bool (*parse)(const struct pl_formula *, const char *, struct pl_signature *) =
        pl_find_dialect(request->target) ? pl_parse_gpu_signature : pl_parse_signature;
    const char *spelling = request->signature ? request->signature : "f64";
    if (!parse(formula, spelling, &signature)) {
        fprintf(stderr, "plait: '%s' is not a signature of %s, such as f32, c64_r or f32_f64\n",
                spelling, formula->name);
        return false;
    }
    struct pl_ir *ir = pl_lower(formula, &signature, &error);
    if (!ir && !request->signature && parse(formula, spelling = "c64", &signature))
        ir = pl_lower(formula, &signature, &error);
    if (!ir) {
        fprintf(stderr, "%s\n", error.text);
        return false;
    }

    static const char *const headings[] = {"IR", "schedule (%s)", "per element, to paste",
                                           "generated source (%s)"};
    const struct pl_word name = pl_word("pl_%s_%.32s", formula->name, spelling);
    struct pl_text text = {0};
    const bool all = count_parts(request) == 0;
    if (all)
        put_summary(&text, formula, &ir->facts, spelling, &signature);
    for (enum part part = IR; part < PARTS; part++) {
        if (all)
            pl_put(&text, "\n---- %s ----\n\n", pl_word(headings[part], request->target).s);
        if (all || request->only[part])
            put_part(&text, formula, ir, part, request, name.s);
    }
    fputs(text.failed ? "plait: out of memory\n" : text.data, text.failed ? stderr : stdout);
    free(text.data);
    free(ir);
    return !text.failed;
}

static bool is_target(const char *name)
{
    return strcmp(name, "c") == 0 || pl_find_dialect(name);
}

int explain_command(char **args)
{
    struct request request = {.target = "c"};
    const char *name;
    const struct option options[] = {{"--signature", &request.signature, NULL},
                                     {"--target", &request.target, NULL},
                                     {"--ir", NULL, &request.only[IR]},
                                     {"--schedule", NULL, &request.only[SCHEDULE]},
                                     {"--source", NULL, &request.only[SOURCE]},
                                     {"--element", NULL, &request.only[ELEMENT]},
                                     {0}};
    if (!read_options(args, options, &name) || !is_target(request.target) ||
        count_parts(&request) > 1)
        return BAD_USAGE;
    struct subject subject;
    bool ok = open_subject(name, &subject);
    for (const struct pl_formula *formula = subject.formulas; formula && ok;
         formula = formula->next)
        ok = explain_formula(formula, &request);
    close_subject(&subject);
    return !ok;
}
