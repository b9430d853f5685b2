/* The command line: plait info, and plait explain. */
#include "cpu/catalog.h"
#include "emit/emit.h"
#include "files.h"

#include <stdio.h>
#include <stdlib.h>

static int usage(FILE *stream)
{
    fprintf(stream,
            "usage: plait info\n"
            "       plait explain NAME|FILE [--signature S] [--target c|opencl|cuda]\n"
            "                               [--source | --element]\n\n"
            "  --signature  f64 (the default), f32, bf16, c64, c64_r (real scalars), f32_f64\n"
            "               (results in f64), f64_k3 (3 members of each list), ...\n"
            "  --source     print only the generated source\n"
            "  --element    print only the per-element functions\n\nbuilt-ins:");
    for (int i = 0; plait_builtin(i); i++)
        fprintf(stream, "%s%s", i % 8 ? " " : "\n  ", plait_kernel_name(plait_builtin(i)));
    fprintf(stream, "\n");
    return stream == stdout ? 0 : 2;
}

/* ---- plait info ---- */

static void print_device(const char *name, const plait_info *info)
{
    bool cpu = strcmp(info->backend, "cpu") == 0;
    printf("%s: %s\n  ISA: %s\n  %s: %d\n  caches:", name, info->name, info->isa,
           cpu ? "threads" : "compute units", info->units);
    for (int level = 0; level < 3; level++)
        if (info->cache_bytes[level] > 0)
            printf(" L%d %lld KiB", level + 1, (long long)info->cache_bytes[level] >> 10);
    printf("\n");
    if (!cpu)
        printf("  f64: %s; pointer-array batches: %s\n", info->has_f64 ? "yes" : "no",
               info->has_pointers ? "yes" : "no");
}

static int info(void)
{
    static const char *const backends[] = {"cpu", "opencl", "cuda"};
    int result = 0;
    printf("Plait %s\n", PLAIT_VERSION);
    for (int b = 0; b < 3; b++) {
        int count = 0;
        if (plait_count_devices(backends[b], &count) != PLAIT_OK)
            printf("%s: none (%s)\n", backends[b], plait_last_error());
        for (int i = 0; i < count; i++) {
            char name[32];
            snprintf(name, sizeof name, b == 0 ? "%s" : "%s:%d", backends[b], i);
            plait_context *ctx = NULL;
            if (plait_open(name, &ctx) == PLAIT_OK)
                print_device(name, plait_get_info(ctx));
            else
                fprintf(stderr, "%s: %s\n", name, plait_last_error());
            result |= !ctx;
            plait_close(ctx);
        }
    }
    printf("\nWhere this release has been tested:\n"
           "  AVX2, baseline   on a real x86-64 CPU\n"
           "  AVX-512, NEON    in emulation only\n"
           "  OpenCL           on PoCL and Oclgrind only; on no real GPU\n"
           "  CUDA             compiled by NVRTC, and run by a test driver; on no real GPU\n");
    return result;
}

/* ---- plait explain ---- */

struct request {
    const char *subject, *signature, *target;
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
                        const char *spelling)
{
    const struct pl_formula *formula = variant->formula;
    const struct pl_facts *facts = &variant->ir->facts;
    printf("%.*s\n\n", (int)(formula->end - formula->doc), formula->doc);
    pl_put(text, "signature: %s", spelling);
    if (formula->outline.lists)
        pl_put(text, ", for one pass over a part of each list");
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
        put_summary(&text, &variant, spelling);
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

static int explain(const struct request *request)
{
    const plait_kernel *builtin = NULL;
    struct pl_source source;
    if (plait_find_kernel(request->subject, &builtin) == PLAIT_OK) {
        source = (struct pl_source){builtin->file, builtin->text, strlen(builtin->text)};
    } else if (!read_source(request->subject, &source)) {
        fprintf(stderr, "plait: '%s' is neither a built-in nor a formula file; see plait --help\n",
                request->subject);
        return 1;
    }
    struct pl_formula *first = read_formulas(source);
    bool ok = first != NULL;
    for (const struct pl_formula *formula = first; formula && ok; formula = formula->next)
        ok = explain_formula(formula, request);
    pl_formula_free(first);
    if (!builtin)
        free((void *)source.text);
    return !ok;
}

static bool read_request(char **args, struct request *request)
{
    for (; *args; args++) {
        if (strcmp(*args, "--signature") == 0 && args[1])
            request->signature = *++args;
        else if (strcmp(*args, "--target") == 0 && args[1])
            request->target = *++args;
        else if (strcmp(*args, "--source") == 0)
            request->only_source = true;
        else if (strcmp(*args, "--element") == 0)
            request->only_element = true;
        else if (**args != '-' && !request->subject)
            request->subject = *args;
        else
            return false;
    }
    const char *target = request->target;
    return request->subject && !(request->only_source && request->only_element) &&
           (strcmp(target, "c") == 0 || strcmp(target, "opencl") == 0 ||
            strcmp(target, "cuda") == 0);
}

int main(int argc, char **argv)
{
    struct request request = {.target = "c"};
    if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0))
        return usage(stdout);
    if (argc == 2 && strcmp(argv[1], "info") == 0)
        return info();
    if (argc > 2 && strcmp(argv[1], "explain") == 0 && read_request(argv + 2, &request))
        return explain(&request);
    return usage(stderr);
}
