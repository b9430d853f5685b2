#include "catalog.h"

#include <stdio.h>
#include <string.h>

#define USUAL "f16 bf16 f32 f64 c32 c64 "

const struct kernel catalog[KERNEL_COUNT] = {
    [COPY] = {"copy", {IN, OUT}, NO_REDUCTION, USUAL "cbf16"},
    [CONVERT] = {"convert",
                 {IN | ANY, OUT},
                 NO_REDUCTION,
                 "f16_any_f32 bf16_any_f64 f32_any_f64 f64_any_f16 c64_any_f32 c16_any_c32"},
    [SWAP] = {"swap", {INOUT, INOUT}, NO_REDUCTION, USUAL},
    [SCAL] = {"scal", {COEFFICIENT, INOUT}, NO_REDUCTION, USUAL "c32_r c64_r cbf16"},
    [AXPY] = {"axpy", {COEFFICIENT, IN, INOUT}, NO_REDUCTION, USUAL "c32_r c64_r c16"},
    [AXPBY] = {"axpby", {COEFFICIENT, IN, COEFFICIENT, INOUT}, NO_REDUCTION, USUAL},
    [DOT] = {"dot", {IN, IN, RESULT}, SUM, USUAL "c16 f32_f64"},
    [DOTU] = {"dotu", {IN, IN, RESULT}, SUM, "f32 f64 cbf16 c32 c64 c32_f64"},
    [NRM2] = {"nrm2", {IN, RESULT | REAL}, NORM, USUAL "cbf16 f32_f64"},
    [ASUM] = {"asum", {IN, RESULT | REAL}, SUM, USUAL},
    [IAMAX] = {"iamax", {IN, RESULT}, POSITION, USUAL},
    [IAMIN] = {"iamin", {IN, RESULT}, POSITION, USUAL "c16"},
    [ROT] = {"rot", {INOUT, INOUT, COEFFICIENT | REAL, COEFFICIENT}, NO_REDUCTION, USUAL "c32_r"},
    [ROTM] = {"rotm",
              {INOUT | REAL, INOUT | REAL, COEFFICIENT | REAL | FIVE},
              NO_REDUCTION,
              "f16 bf16 f32 f64"},
    [ROTG] = {"rotg",
              {SCALAR | INOUT, SCALAR | INOUT, RESULT | REAL, RESULT},
              NO_REDUCTION,
              "f32 f64 c32 c64"},
    [ROTMG] = {"rotmg",
               {SCALAR | INOUT | REAL, SCALAR | INOUT, SCALAR | INOUT, COEFFICIENT,
                SCALAR | INOUT | FIVE},
               NO_REDUCTION,
               "f32 f64"},
    [AXPY_ZPBX] = {"axpy_zpbx", {COEFFICIENT, INOUT, INOUT, IN, COEFFICIENT}, NO_REDUCTION, USUAL},
    [CG_UPDATE] = {"cg_update",
                   {COEFFICIENT, COEFFICIENT, IN, IN, INOUT, INOUT, RESULT | REAL},
                   SUM,
                   USUAL "c64_r f32_f64"},
    [CG_DIRECTION] = {"cg_direction",
                      {COEFFICIENT, COEFFICIENT, IN, INOUT},
                      NO_REDUCTION,
                      "f16 bf16 f32 f64 c32_r c64"},
    [MDOT] = {"mdot",
              {IN | LIST, IN, RESULT | LIST},
              SUM,
              "f16_k3 f32_kn f64_k4 bf16_k2 c32_k3 c64_k2 f32_f64_k2"},
    [FIELD_NEG] = {"field_neg", {INOUT | LIST}, NO_REDUCTION, "f32_k2 f64_k3 c16_k2 c64_k3"},
    [FIELD_MUL] = {"field_mul",
                   {INOUT | LIST, IN | ANY},
                   NO_REDUCTION,
                   "bf16_k2 f32_k3 f64_k2 c32_k2 c64_any_f64_k3"},
    [FIELD_MUL_SCALE] = {"field_mul_scale",
                         {OUT | LIST, IN | LIST, IN | ANY, COEFFICIENT},
                         NO_REDUCTION,
                         "f16_k2 f32_k2 f64_k3 c32_any_f32_k3"},
    [FIELD_ADD_SCALED] = {"field_add_scaled",
                          {INOUT | LIST, IN | LIST, COEFFICIENT},
                          NO_REDUCTION,
                          "f32_k3 f64_kn c32_k3 c64_r_k2"},
    [FIELD_ADD_MUL] = {"field_add_mul",
                       {INOUT | LIST, IN | LIST, IN | ANY},
                       NO_REDUCTION,
                       "f32_k3 f64_k2 c64_k2 f16_any_f32_k3"},
};

bool has_word(const char *list, const char *word)
{
    for (size_t length; *list; list += length + strspn(list + length, " ,")) {
        length = strcspn(list, " ,");
        if (length == strlen(word) && !strncmp(list, word, length))
            return true;
    }
    return false;
}

/* Whether some parameter has exactly `flags` among those in `mask`. */
static bool has_param(const struct kernel *kernel, int mask, int flags)
{
    for (const unsigned char *p = kernel->params; *p; p++)
        if ((*p & mask) == flags)
            return true;
    return false;
}

bool has_vectors(const struct kernel *kernel)
{
    return has_param(kernel, SCALAR, 0);
}

plait_type element_precision(const struct signature *sig)
{
    return type_is_double(sig->type) || type_is_double(sig->any_type) ? PLAIT_F64 : PLAIT_F32;
}

plait_type scalar_precision(const struct signature *sig)
{
    return sig->wide ? PLAIT_F64 : element_precision(sig);
}

plait_type param_type(const struct signature *sig, int p)
{
    int flags = sig->kernel->params[p];
    if (!(flags & SCALAR))
        return flags & ANY ? sig->any_type : sig->type;
    if (sig->kernel->reduction == POSITION)
        return PLAIT_I64;
    bool real = !type_is_complex(sig->type) || flags & REAL || (flags & IN && sig->real_scalars);
    return real ? scalar_precision(sig) : complex_type(scalar_precision(sig));
}

const plait_kernel *builtin_of(const struct signature *sig)
{
    const plait_kernel *kernel = NULL;
    require_ok(plait_find_kernel(sig->kernel->name, &kernel));
    return kernel;
}

static bool has_meaning(const struct signature *sig)
{
    const struct kernel *k = sig->kernel;
    bool is_complex = type_is_complex(sig->type);
    if (is_complex ? k->params[0] & REAL : type_is_complex(sig->any_type))
        return false;
    if (sig->real_scalars && !(is_complex && has_param(k, SCALAR | INOUT | REAL, COEFFICIENT)))
        return false;
    if (sig->wide && (type_is_double(sig->type) || (k->reduction != SUM && k->reduction != NORM)))
        return false;
    if (sig->any_type != sig->type && !has_param(k, ANY, ANY))
        return false;
    return (sig->list != 0) == has_param(k, LIST, LIST) &&
           (has_vectors(k) || real_type(sig->type) >= PLAIT_F32);
}

/* Lists multiply the count, so beyond the core they get fixed widths only in the types that may be
 * compiled ahead, and a mixed coefficient only in f32. */
static bool is_worth_running(const struct signature *sig)
{
    bool mixed = sig->any_type != sig->type;
    if (sig->is_core || sig->list == 0)
        return true;
    if (sig->list == ANY_LIST)
        return !mixed || sig->any_type == PLAIT_F32;
    if (sig->id == MDOT)
        return real_type(sig->type) >= PLAIT_F32 && !sig->wide;
    return !mixed && (sig->type == PLAIT_F32 || sig->type == PLAIT_F64) && sig->list / 2 == 1;
}

static void name_signature(struct signature *sig)
{
    static const char *const lists[] = {"_kn", "", "_k1", "_k2", "_k3", "_k4"};
    bool mixed = sig->any_type != sig->type;
    snprintf(sig->name, sizeof sig->name, "%s%s%s%s%s%s", plait_type_name(sig->type),
             mixed ? "_any_" : "", mixed ? plait_type_name(sig->any_type) : "",
             sig->real_scalars ? "_r" : "", sig->wide ? "_f64" : "", lists[sig->list - ANY_LIST]);
    sig->is_core = has_word(sig->kernel->core, sig->name);
}

static void visit_variants(struct signature sig, void (*visit)(const struct signature *))
{
    for (int variant = 0; variant < 4; variant++) {
        sig.real_scalars = variant & 1;
        sig.wide = variant & 2;
        for (sig.list = ANY_LIST; sig.list <= 4; sig.list++) {
            name_signature(&sig);
            if (has_meaning(&sig) && is_worth_running(&sig))
                visit(&sig);
        }
    }
}

void for_each_signature(void (*visit)(const struct signature *))
{
    for (enum kernel_id id = 0; id < KERNEL_COUNT; id++) {
        struct signature sig = {.id = id, .kernel = &catalog[id]};
        sig.param_count = (int)strlen((const char *)catalog[id].params);
        for (sig.type = PLAIT_F16; sig.type <= PLAIT_C64; sig.type++)
            for (sig.any_type = PLAIT_F16; sig.any_type <= PLAIT_C64; sig.any_type++)
                visit_variants(sig, visit);
    }
}
