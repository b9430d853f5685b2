/* Type names and signatures. */
#include "formula/formula.h"

#include <string.h>

const char *pl_type_name(int type)
{
    static const char *const names[] = {"f16",   "bf16", "f32", "f64", "c16",
                                        "cbf16", "c32",  "c64", "i32", "i64"};
    return type >= PLAIT_F16 && type <= PLAIT_I64 ? names[type - PLAIT_F16] : "unknown";
}

struct pl_signature pl_uniform_signature(const struct pl_param *params, int count, int type,
                                         int width)
{
    struct pl_signature signature = {.wide = (uint8_t)pl_precision(type), .width = (uint8_t)width};
    for (int i = 0; i < count; i++) {
        int own = params[i].real_only ? pl_part_type(type) : type;
        if (params[i].is_vector)
            signature.types[i] = (uint8_t)own;
        else if (params[i].reads)
            signature.types[i] = pl_is_complex(own) ? PLAIT_C64 : PLAIT_F64;
    }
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

bool pl_parse_signature(const struct pl_formula *formula, const char *spelling,
                        struct pl_signature *signature)
{
    int type = PLAIT_F16;
    while (pl_is_float(type) && !take(&spelling, pl_type_name(type)))
        type++;
    if (!pl_is_float(type))
        return false;
    *signature =
        pl_uniform_signature(formula->params, formula->param_count, type, formula->max_width);

    bool any_complex = false;
    for (int i = 0; i < formula->param_count; i++)
        any_complex |= pl_is_complex(signature->types[i]);
    if (pl_is_complex(type) && !any_complex)
        return false;

    if (take(&spelling, "_r"))
        for (int i = 0; i < formula->param_count; i++)
            if (!formula->params[i].is_vector && formula->params[i].reads)
                signature->types[i] = PLAIT_F64;
    if (take(&spelling, "_f64"))
        signature->wide = PLAIT_F64;
    for (int width = 1; width <= formula->max_width; width++)
        if (take(&spelling, (const char[]){'_', 'k', (char)('0' + width), '\0'}))
            signature->width = (uint8_t)width;
    return *spelling == '\0';
}
