/* Signatures as the tools spell them. */
#include "ir/signature.h"

#include <stdio.h>
#include <string.h>

struct pl_signature pl_uniform_signature(const struct pl_formula *formula, int type)
{
    struct pl_signature signature = {.wide = (uint8_t)pl_precision(type),
                                     .width = formula->outline.width[0],
                                     .rows = formula->outline.rows[0]};
    for (int i = 0; i < formula->param_count; i++) {
        const struct pl_param *p = &formula->params[i];
        int own = p->is_integer ? PLAIT_I32 : p->real_only ? pl_part_type(type) : type;
        if (p->is_vector)
            signature.types[i] = (uint8_t)own;
        else if (p->reads || p->gathers)
            signature.types[i] = pl_is_complex(own) ? PLAIT_C64 : PLAIT_F64;
        if (p->is_integer && !p->is_index)
            signature.wide = PLAIT_F64;
    }
    if (formula->outline.has_position)
        signature.wide = PLAIT_F64;
    return signature;
}

/* Steps over `word` if it is the whole of the next part of a spelling. */
static bool take(const char **spelling, const char *word)
{
    size_t size = strlen(word);
    if (strncmp(*spelling, word, size) != 0 || ((*spelling)[size] && (*spelling)[size] != '_'))
        return false;
    *spelling += size;
    return true;
}

/* A floating type after `prefix`, or 0. */
static int take_type(const char **spelling, const char *prefix)
{
    for (int type = 0; type < PL_TYPE_COUNT; type++) {
        char word[16];
        snprintf(word, sizeof word, "%s%s", prefix, pl_type_name(type));
        if (pl_is_float(type) && take(spelling, word))
            return type;
    }
    return 0;
}

/* Lowers a count of list members to the one after "_k" or "_j". */
static void take_count(const char **spelling, char letter, int most, uint8_t *count)
{
    for (int i = 1; i <= most; i++)
        if (take(spelling, (const char[]){'_', letter, (char)('0' + i), '\0'}))
            *count = (uint8_t)i;
}

/* The sites that a call brings: so many components after "_s", or in fixed point 24 real numbers.
 */
static void take_components(const struct pl_formula *formula, const char **spelling,
                            struct pl_signature *signature)
{
    for (int i = 0; i < formula->param_count && !formula->outline.has_sites; i++)
        if (pl_is_fixed(signature->types[i]))
            signature->components = pl_is_complex(signature->types[i]) ? 12 : 24;
    for (int i = 1; i <= PL_MAX_COMPONENTS && !formula->outline.has_sites; i++)
        if (take(spelling, pl_word("_s%d", i).s))
            signature->components = (uint8_t)i;
}

static bool parse(const struct pl_formula *formula, const char *spelling, bool for_gpu,
                  struct pl_signature *signature)
{
    int type = take_type(&spelling, "");
    if (!type)
        return false;
    *signature = pl_uniform_signature(formula, type);
    bool real_scalars = take(&spelling, "_r"), any_complex = false;
    if (take(&spelling, "_f64"))
        signature->wide = PLAIT_F64;
    int other = take_type(&spelling, "_with_");
    if (pl_precision(other) == PLAIT_F64)
        signature->wide = PLAIT_F64;

    bool other_fits = !other;
    for (int i = 0; i < formula->param_count; i++) {
        const struct pl_param *p = &formula->params[i];
        any_complex |= pl_is_complex(signature->types[i]);
        if (real_scalars && !p->is_vector && signature->types[i])
            signature->types[i] = PLAIT_F64;
        if (other && p->any_type && !p->is_integer) {
            signature->types[i] = (uint8_t)(p->real_only ? pl_part_type(other) : other);
            other_fits = true;
        }
    }
    const enum pl_pass_size size =
        for_gpu ? pl_gpu_pass_size(signature, formula->param_count) : PL_WIDE;
    if (for_gpu) {
        signature->width = formula->outline.width[size];
        signature->rows = formula->outline.rows[size];
    }
    take_components(formula, &spelling, signature);
    take_count(&spelling, 'k', formula->outline.width[size], &signature->width);
    take_count(&spelling, 'j', formula->outline.rows[size], &signature->rows);
    return *spelling == '\0' && other_fits && (any_complex || !pl_is_complex(type));
}

bool pl_parse_signature(const struct pl_formula *formula, const char *spelling,
                        struct pl_signature *signature)
{
    return parse(formula, spelling, false, signature);
}

bool pl_parse_gpu_signature(const struct pl_formula *formula, const char *spelling,
                            struct pl_signature *signature)
{
    return parse(formula, spelling, true, signature);
}
