/* plaitc, the ahead-of-time compiler: formulas and a manifest of signatures to C. */
#include "catalog.h"
#include "files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LOOP_FILES = 4 }; /* several, so that they compile side by side */

static struct catalog catalog;

static const struct pl_formula *find_kernel(const char *name)
{
    for (int k = 0; k < catalog.kernel_count; k++)
        if (strcmp(catalog.kernels[k]->name, name) == 0)
            return catalog.kernels[k];
    return NULL;
}

/* The catalog keeps the texts and the trees until the program ends. */
static bool add_file(const char *path)
{
    struct pl_source source;
    if (!read_source(path, &source))
        return false;
    const struct pl_formula *formula = read_formulas(source);
    if (!formula) {
        free((void *)source.text);
        return false;
    }
    for (; formula; formula = formula->next) {
        if (find_kernel(formula->name) || catalog.kernel_count == MOST_KERNELS) {
            fprintf(stderr, "%s: the kernel '%s' is %s\n", path, formula->name,
                    find_kernel(formula->name) ? "defined twice" : "one too many");
            return false;
        }
        catalog.kernels[catalog.kernel_count++] = formula;
    }
    return true;
}

/* Why the signature cannot be built, or NULL. */
static const char *add_build(const struct pl_formula *formula, const char *spelling, int omit,
                             bool loops_only)
{
    static struct pl_diagnostic error;
    struct build *build = &catalog.builds[catalog.build_count];
    if (catalog.build_count == MOST_BUILDS)
        return "too many signatures";
    if (!pl_parse_signature(formula, spelling, &build->signature))
        return "not a signature, such as f32, c64_r, f32_f64 or f64_k3";
    build->signature.omit = (uint8_t)omit;
    for (const struct build *other = catalog.builds; other < build; other++)
        if (other->variant.formula == formula &&
            memcmp(&other->signature, &build->signature, sizeof build->signature) == 0)
            return "the signature is listed twice";
    snprintf(build->name, sizeof build->name, omit ? "%s_%s_pass%d" : "%s_%s", formula->name,
             spelling, omit);
    build->variant = (struct pl_variant){formula, pl_lower(formula, &build->signature, &error),
                                         build->name, loops_only || formula->outline.lists};
    catalog.build_count++;
    return build->variant.ir ? pl_cpu_obstacle(build->variant.ir) : error.text;
}

/* A kernel with statements around its loops needs a build for each pass that leaves some out. */
static const char *add_builds(const struct pl_formula *formula, const char *spelling,
                              bool loops_only)
{
    const char *why = NULL;
    for (int omit = 0; omit <= formula->outline.around && !why; omit++)
        if ((omit & ~formula->outline.around) == 0)
            why = add_build(formula, spelling, omit, loops_only);
    return why;
}

/* Each line is a kernel's name and its signatures, or "[loops]". */
static bool read_manifest(const char *path)
{
    struct pl_source source;
    if (!read_source(path, &source))
        return false;
    const char *why = NULL;
    char *rest = (char *)source.text;
    bool loops_only = false;
    for (int row = 1; rest && !why; row++) {
        char *line = strsep(&rest, "\n"), *words;
        line[strcspn(line, "#")] = '\0';
        char *word = strtok_r(line, " \t\r", &words);
        if (word && strcmp(word, "[loops]") == 0) {
            loops_only = true;
            continue;
        }
        const struct pl_formula *formula = word ? find_kernel(word) : NULL;
        why = word && !formula ? "no formula has this name" : NULL;
        while (formula && !why && (word = strtok_r(NULL, " \t\r", &words)))
            why = add_builds(formula, word, loops_only);
        if (why)
            fprintf(stderr, "%s:%d:%d: '%s': %s\n", path, row, (int)(word - line) + 1, word, why);
    }
    free((void *)source.text);
    return !why;
}

/* Writes and frees the text. */
static bool save(const char *folder, const char *name, struct pl_text *text)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777); /* if this fails, so does fopen */
        *slash = '/';
    }
    FILE *file = text->failed ? NULL : fopen(path, "w");
    bool ok = file && fwrite(text->data, 1, text->size, file) == text->size;
    ok = file && fclose(file) == 0 && ok;
    if (!ok)
        fprintf(stderr, "%s: %s\n", path, strerror(errno));
    free(text->data);
    *text = (struct pl_text){0};
    return ok;
}

static bool write_all(const char *folder)
{
    struct pl_text text = {0};
    write_header(&text, &catalog);
    bool ok = save(folder, "include/plait/kernels.h", &text);
    write_catalog(&text, &catalog);
    ok = save(folder, "kernels/catalog.c", &text) && ok;
    write_fortran_interfaces(&text, &catalog);
    ok = save(folder, "fortran/interfaces.inc", &text) && ok;
    write_fortran_entries(&text, &catalog);
    ok = save(folder, "fortran/entries.inc", &text) && ok;
    for (int file = 0; file < LOOP_FILES && ok; file++) {
        char name[32];
        snprintf(name, sizeof name, "kernels/loops%d.c", file);
        pl_put(&text, "/* Generated by plaitc, and compiled once for each ISA. */\n"
                      "#include \"cpu/program.h\"\n#include \"cpu/simd.h\"\n\n");
        for (int i = file; i < catalog.build_count; i += LOOP_FILES)
            pl_emit_cpu(&text, &catalog.builds[i].variant);
        ok = save(folder, name, &text);
    }
    return ok;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fprintf(stderr, "usage: plaitc MANIFEST OUTDIR FILE.plait...\n"
                        "Writes OUTDIR/include/plait/kernels.h, OUTDIR/kernels/*.c and "
                        "OUTDIR/fortran/*.inc.\n");
        return 2;
    }
    for (int i = 3; i < argc; i++)
        if (!add_file(argv[i]))
            return 1;
    return read_manifest(argv[1]) && write_all(argv[2]) ? 0 : 1;
}
