/* Reads formulas and signatures into a catalog, which keeps them until the program ends. */
#include "catalog.h"
#include "files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char listed_twice[] = "the signature is listed twice",
                  too_many[] = "too many signatures";

static const struct pl_formula *find_kernel(const struct catalog *catalog, const char *name)
{
    for (int k = 0; k < catalog->kernel_count; k++)
        if (strcmp(catalog->kernels[k]->name, name) == 0)
            return catalog->kernels[k];
    return NULL;
}

bool add_file(struct catalog *catalog, const char *path)
{
    struct pl_source source;
    if (!read_source(path, &source))
        return false;
    const struct pl_formula *formula = read_formulas(source);
    free((void *)source.text);
    if (!formula)
        return false;
    for (; formula; formula = formula->next) {
        bool twice = find_kernel(catalog, formula->name);
        if (twice || catalog->kernel_count == PL_MAX_KERNELS) {
            fprintf(stderr, "%s: the kernel '%s' is %s\n", path, formula->name,
                    twice ? "defined twice" : "one too many");
            return false;
        }
        catalog->kernels[catalog->kernel_count++] = formula;
    }
    return true;
}

/* ---- Builds ---- */

/* Whether any call can have this precision: views show it by a vector or by a result. */
static bool can_be_called(const struct pl_facts *facts, bool has_position)
{
    bool wide = has_position;
    for (int x = 0; x < facts->vector_count; x++)
        wide |= pl_precision(facts->vectors[x].type) == PLAIT_F64;
    for (int s = 0; s < facts->scalar_count; s++)
        wide |= facts->scalars[s].writes && facts->scalars[s].kind != PL_INDEX;
    return wide || facts->wide == PLAIT_F32;
}

/* Why the signature does not fit the formula, or NULL. */
static const char *add_build(struct catalog *catalog, const struct pl_formula *formula,
                             const char *spelling, struct pl_signature signature, bool flat)
{
    static struct pl_diagnostic error;
    struct build *build = &catalog->builds[catalog->build_count];
    if (catalog->build_count == MOST_BUILDS)
        return too_many;
    for (const struct build *other = catalog->builds; other < build; other++)
        if (other->formula == formula &&
            memcmp(&other->signature, &signature, sizeof signature) == 0)
            return listed_twice;
    struct pl_ir *ir = pl_lower(formula, &signature, &error);
    if (!ir)
        return error.text;
    const int pass = signature.omit + 16 * signature.round;
    if (!pass &&
        !can_be_called(&ir->facts,
                       formula->outline.has_position)) { /* another pass may have the result */
        free(ir);
        return "_f64 needs a result to be in double precision";
    }
    *build = (struct build){formula, ir, signature, .is_flat = flat, .is_complete = flat};
    snprintf(build->spelling, sizeof build->spelling, "%s", spelling);
    snprintf(build->public_name, sizeof build->public_name, pass ? "%s_%s_pass%d" : "%s_%s",
             formula->name, spelling, pass);
    if (catalog->name)
        snprintf(build->name, sizeof build->name, "u%s_%d", catalog->id, catalog->build_count);
    else
        stpcpy(stpcpy(build->name, "pl_"), build->public_name);
    catalog->build_count++;
    return NULL;
}

/* Whether some pass over lists leaves out just these statements. Only the last pass of a loop can
 * have fewer members than fit. */
static bool is_needed(const struct pl_outline *outline, struct pl_signature signature)
{
    enum { LATER_K = 1, MORE_K = 2, LATER_J = 4, MORE_J = 8 };
    for (int place = 0; place < (outline->lists & PL_J ? 16 : 4); place++) {
        if ((place & MORE_K && signature.width < outline->width[0]) ||
            (place & MORE_J && signature.rows < outline->rows[0]))
            continue;
        if (pl_omitted(outline, place & LATER_K, place & MORE_K, place & LATER_J, place & MORE_J) ==
            signature.omit)
            return true;
    }
    return false;
}

static bool can_be_flat(const struct pl_formula *formula)
{
    for (int i = 0; i < formula->param_count; i++)
        if (formula->params[i].list || formula->params[i].is_integer ||
            formula->params[i].components)
            return false;
    return formula->axes.count == 0;
}

/* The same for a kernel that folds: a list is in one pass, or in several for each round. */
static bool is_needed_to_fold(const struct pl_formula *formula, struct pl_signature signature)
{
    const struct pl_outline *outline = &formula->outline;
    const bool is_full = signature.width == outline->width[0];
    if (signature.round == 0)
        return !signature.omit;
    if (signature.round <= outline->rounds)
        return signature.omit == PL_BEFORE_K || (!signature.omit && is_full);
    if (!pl_writes_lists(formula->params, formula->param_count))
        return !signature.omit && signature.width == 1;
    return !signature.omit || (signature.omit == PL_AFTER_K && is_full);
}

/* One build for each kind of pass. */
static const char *add_builds(struct catalog *catalog, const struct pl_formula *formula,
                              const char *spelling, bool flat)
{
    struct pl_signature signature;
    if (!pl_parse_signature(formula, spelling, &signature))
        return "not a signature that fits, such as f32, c64_r, f32_f64 or f64_k3";
    const char *why = NULL;
    const int rounds = formula->outline.rounds;
    for (; signature.round <= (rounds ? rounds + 1 : 0); signature.round++)
        for (signature.omit = 0; signature.omit < 16 && !why; signature.omit++)
            if (rounds ? is_needed_to_fold(formula, signature)
                       : is_needed(&formula->outline, signature))
                why = add_build(catalog, formula, spelling, signature,
                                flat && can_be_flat(formula) && !signature.components);
    return why;
}

/* ---- The built-ins' manifest: each line is a kernel's name and its signatures, or "[loops]" ----
 */

bool read_manifest(struct catalog *catalog, const char *path, bool few)
{
    struct pl_source source;
    if (!read_source(path, &source))
        return false;
    const char *why = NULL;
    char *rest = (char *)source.text;
    bool flat = true;
    for (int row = 1; rest && !why && (flat || !few); row++) {
        char *line = strsep(&rest, "\n"), *words;
        line[strcspn(line, "#")] = '\0';
        char *word = strtok_r(line, " \t\r", &words);
        if (word && strcmp(word, "[loops]") == 0) {
            flat = false;
            continue;
        }
        const struct pl_formula *formula = word ? find_kernel(catalog, word) : NULL;
        why = word && !formula ? "no formula has this name" : NULL;
        while (formula && !why && (word = strtok_r(NULL, " \t\r", &words)))
            why = add_builds(catalog, formula, word, flat);
        if (why)
            fprintf(stderr, "%s:%d:%d: '%s': %s\n", path, row, (int)(word - line) + 1, word, why);
    }
    free((void *)source.text);
    return !why;
}

/* ---- A user's signatures ---- */

/* Unless the spelling names a count of list members, it stands for every count. */
static const char *add_user_builds(struct catalog *catalog, const struct pl_formula *formula,
                                   const char *spelling)
{
    const char *why = add_builds(catalog, formula, spelling, true);
    bool counted = strstr(spelling, "_k") || strstr(spelling, "_j");
    for (int width = 1; width < formula->outline.width[0] && !counted; width++)
        if (!why || why == listed_twice)
            why = add_builds(catalog, formula, pl_word("%s_k%d", spelling, width).s, true);
    return why == listed_twice ? NULL : why;
}

/* A signature without a kernel's name is for all that it fits, and there must be one. */
static const char *add_user_signature(struct catalog *catalog, char *word)
{
    char *colon = strchr(word, ':');
    if (colon) {
        *colon = '\0';
        const struct pl_formula *formula = find_kernel(catalog, word);
        *colon = ':';
        return formula ? add_user_builds(catalog, formula, colon + 1) : "no formula has this name";
    }
    const char *why = NULL;
    bool fits = false;
    for (int k = 0; k < catalog->kernel_count && why != too_many; k++) {
        why = add_user_builds(catalog, catalog->kernels[k], word);
        fits |= !why;
    }
    return fits && why != too_many ? NULL : why;
}

/* Whether a kernel or an earlier flat entry has this build's name, as kernel a_f64 has a's. */
static bool is_taken(const struct catalog *catalog, const struct build *build)
{
    for (const struct build *other = catalog->builds; other < build; other++)
        if (other->is_flat && strcmp(other->public_name, build->public_name) == 0)
            return true;
    return find_kernel(catalog, build->public_name);
}

bool read_signatures(struct catalog *catalog, char *list)
{
    uint64_t hash = pl_hash(PL_HASH_START, catalog->name, strlen(catalog->name) + 1);
    hash = pl_hash(hash, list, strlen(list) + 1);
    for (int k = 0; k < catalog->kernel_count; k++) {
        struct pl_text text = {0};
        pl_put_formula(&text, catalog->kernels[k]);
        hash = pl_hash(hash, text.data, text.size);
        free(text.data);
        if (text.failed) {
            fprintf(stderr, "plaitc: out of memory\n");
            return false;
        }
    }
    snprintf(catalog->id, sizeof catalog->id, "%016" PRIx64, hash);

    for (char *word; (word = strsep(&list, ","));) {
        const char *why = add_user_signature(catalog, word);
        if (why) {
            fprintf(stderr, "plaitc: the signature '%s': %s\n", word, why);
            return false;
        }
    }
    for (int i = 0; i < catalog->build_count; i++)
        catalog->builds[i].is_flat &= !is_taken(catalog, &catalog->builds[i]);
    return true;
}
