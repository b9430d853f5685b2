/* One call of an entry: makes its arguments from their notation, runs both sides, and compares. */
#include "catalog.h"

#include <complex.h>
#include <ctype.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct argument {
    char word[32];
    plait_type type;
    plait_view memory, view, members[LONGEST_LIST];
};

struct trial {
    const struct entry *entry;
    struct types types;
    struct shape shape;
    plait_type precision;
    uint64_t seed;
    int count; /* of different variables */
    struct operand operands[MOST_OPERANDS];
    struct argument arguments[MOST_OPERANDS];
};

static bool is_index(const char *word)
{
    return *word == 'i' || *word == 'l';
}

static bool is_integer(plait_type type)
{
    return type >= PLAIT_I32;
}

static int size_of(const struct trial *t, const struct operand *o)
{
    return t->shape.count * o->width * o->length;
}

static plait_type type_of(const struct trial *t, const char *word, const struct operand *o)
{
    if (is_index(word) || strchr(word, '#'))
        return t->precision == PLAIT_F64 ? PLAIT_I64 : PLAIT_I32;
    plait_type type = strchr(word, '~') ? t->types.own : t->types.common;
    if (!o->is_vector) {
        bool written = o->only_written || strchr(word, '*');
        bool real = !type_is_complex(type) || (t->types.real_scalars && !written);
        type = real ? t->precision : complex_type(t->precision);
    }
    return strchr(word, '\'') ? real_type(type) : type;
}

/* Parts are from 1/2 to 3/2 in size, so that any may be a divisor. */
static double random_part(struct trial *t, const char *word, plait_type type)
{
    if (strchr(word, '?') || is_integer(type))
        return (double)random_below(&t->seed, 5) - 2;
    double size = 1 + random_real(&t->seed) / 4;
    bool positive = strchr(word, '+') && !type_is_complex(type);
    return positive || random_below(&t->seed, 2) ? size : -size;
}

static struct number value_of(struct trial *t, const char *word, plait_type type, int e)
{
    int reach = 2 * t->shape.n + 1; /* odd, so even steps meet no index twice */
    if (is_index(word))
        return (struct number){
            strchr(word, '?') ? (double)random_below(&t->seed, reach) : 4 * e % reach, 0};
    if (*word == '>')
        return is_integer(type) ? (struct number){-7, 0} : (struct number){NAN, NAN};
    if (strchr(word, '='))
        return (struct number){strtod(strchr(word, '=') + 1, NULL), 0};
    return (struct number){random_part(t, word, type), random_part(t, word, type)};
}

static int components_of(const char *word)
{
    return strchr(word, '[') ? (int)strtol(strchr(word, '[') + 1, NULL, 10) : 0;
}

/* Applies the subscript of a word, such as [jk] or [i]. */
static void set_sizes(struct trial *t, const char *word, struct operand *o)
{
    o->width = components_of(word) ? components_of(word) : 1;
    o->length = o->is_vector ? t->shape.n : 1;
    for (const char *c = strchr(word, '['); c && !components_of(word) && *++c != ']';) {
        if (!is_index(c)) {
            o->width *= *c == 'k' ? t->shape.k : t->shape.j;
            continue;
        }
        for (int e = 0; e < t->count; e++)
            if (*t->arguments[e].word == *c)
                o->via = &t->operands[e];
        o->length = 2 * t->shape.n + 1;
    }
}

static plait_view view_of(const struct trial *t, const struct operand *o, struct argument *arg)
{
    if (!o->is_vector)
        return arg->memory;
    for (int k = 0; k < o->width; k++) {
        arg->members[k] = plait_slice(arg->memory, (int64_t)k * o->length, o->length, 1);
        if (t->shape.count > 1)
            arg->members[k] =
                plait_batch(arg->members[k], t->shape.count, (int64_t)o->width * o->length);
    }
    if (components_of(arg->word))
        return plait_sites(arg->members[0], o->width, o->length);
    return strchr(arg->word, '[') && !o->via ? plait_list(arg->members, o->width) : arg->members[0];
}

static plait_view make_argument(struct trial *t, const char *text, size_t length)
{
    char *end;
    double immediate = strtod(text, &end);
    if (end == text + length)
        return plait_val(immediate);

    struct operand *o = &t->operands[t->count];
    struct argument *arg = &t->arguments[t->count];
    *o = (struct operand){.only_written = *text == '>'};
    *arg = (struct argument){0};
    memcpy(arg->word, text, length);
    const char *name = arg->word + o->only_written;
    find_variable(name, strcspn(name, "'~#+?*^[="), o);
    for (int e = 0; e < t->count; e++)
        if (t->operands[e].variable == o->variable)
            return t->arguments[e].view;

    set_sizes(t, arg->word, o);
    arg->type = type_of(t, arg->word, o);
    struct number *numbers = require_memory(size_of(t, o) * sizeof *numbers);
    o->values = require_memory(size_of(t, o) * sizeof *o->values);
    for (int e = 0; e < size_of(t, o); e++) {
        numbers[e] = round_number(arg->type, value_of(t, arg->word, arg->type, e));
        o->values[e] = __builtin_complex((long double)numbers[e].re, (long double)numbers[e].im);
    }
    arg->memory = put_numbers(arg->type, size_of(t, o), numbers);
    free(numbers);
    t->count++;
    return arg->view = view_of(t, o, arg);
}

/* Some roundings of the arithmetic, and one to the storage type for each pass. A vector in f64
 * beside others in f32 is so held to f64. */
static long double tolerance(const struct trial *t, int e, exact want)
{
    plait_type type = strchr(t->arguments[e].word, '^') ? t->types.common : t->arguments[e].type;
    if (is_integer(type))
        return 0;
    int terms = 1 + t->shape.k + t->shape.j;
    long double size = isfinite(cabsl(want)) ? cabsl(want) : 0;
    size += terms * (t->operands[e].is_vector ? 1 : 1 + t->shape.n / 8);
    return size * (32 * type_format(t->precision)->epsilon + terms * type_format(type)->epsilon);
}

static void compare(const struct trial *t, int e)
{
    const struct operand *o = &t->operands[e];
    const struct argument *arg = &t->arguments[e];
    struct number *got = require_memory(size_of(t, o) * sizeof *got);
    get_numbers(arg->memory, got);
    int at = 0;
    for (; at < size_of(t, o); at++) {
        exact want = type_is_complex(arg->type) ? o->values[at] : creall(o->values[at]);
        if (!near_real(got[at].re, creall(want), tolerance(t, e, want)) ||
            !near_real(got[at].im, cimagl(want), tolerance(t, e, want)))
            break;
    }
    CHECKF(at == size_of(t, o),
           "%s(%s) in %s and %s, n = %d, k = %d, j = %d, batch of %d: value %d of %s is "
           "(%.17g, %.17g), not (%.17Lg, %.17Lg)",
           t->entry->kernel, t->entry->arguments, plait_type_name(t->types.common),
           plait_type_name(t->types.own), t->shape.n, t->shape.k, t->shape.j, t->shape.count, at,
           arg->word, got[at].re, got[at].im, creall(o->values[at]), cimagl(o->values[at]));
    free(got);
}

/* Only two entries divide by zero. In all others, a zero divisor is guarded. The larger of a NaN
 * and a number may raise invalid, as in C. */
static void check_exceptions(const struct trial *t, int raised)
{
    bool is_mean = !strcmp(t->entry->kernel, "mean") || strstr(t->entry->kernel, "heavy_quark");
    int wanted = !strcmp(t->entry->variant, "unguarded") && t->shape.n > 0 ? FE_DIVBYZERO
                 : is_mean && t->shape.n == 0                              ? FE_INVALID
                                                                           : 0;
    raised &= strcmp(t->entry->variant, "nan") ? ~0 : ~FE_INVALID;
    CHECKF(raised == wanted, "%s(%s) in %s and %s, n = %d, raises the exceptions %#x, not %#x",
           t->entry->kernel, t->entry->arguments, plait_type_name(t->types.common),
           plait_type_name(t->types.own), t->shape.n, (unsigned)raised, (unsigned)wanted);
}

/* A real vector of the common type makes them all real. */
static bool has_meaning(const struct entry *entry, struct types types)
{
    if (types.own != types.common && !strchr(entry->arguments, '~'))
        return false;
    for (const char *c = entry->arguments; (c = strchr(c, '\'')); c++) {
        if (type_is_complex(types.common) && c[-1] >= 'm' && c[-1] <= 'z' &&
            (c == entry->arguments + 1 || !isalpha(c[-2])))
            return false;
    }
    return true;
}

bool check_entry(const struct entry *entry, struct types types, struct shape shape)
{
    if (!has_meaning(entry, types))
        return false;
    static struct trial t;
    bool is_double = type_is_double(types.common) || type_is_double(types.own);
    t = (struct trial){entry, types, shape, is_double ? PLAIT_F64 : PLAIT_F32, .seed = 1 + shape.n};
    plait_view args[MOST_OPERANDS];
    int count = 0;
    for (const char *c = entry->arguments; *c; c += strspn(c, " ")) {
        size_t length = strcspn(c, " ");
        args[count++] = make_argument(&t, c, length);
        c += length;
    }

    const plait_kernel *kernel = NULL;
    require_ok(plait_find_kernel(entry->kernel, &kernel));
    feclearexcept(FE_ALL_EXCEPT);
    bool ran = CHECKF(plait_run(device.ctx, kernel, args, count) == PLAIT_OK,
                      "%s(%s) in %s and %s, n = %d, k = %d, j = %d: %s", entry->kernel,
                      entry->arguments, plait_type_name(types.common), plait_type_name(types.own),
                      shape.n, shape.k, shape.j, plait_last_error());
    if (device.is_cpu)
        check_exceptions(&t, fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO));
    run_loop(entry, shape, t.operands, t.count);
    for (int e = 0; e < t.count; e++) {
        if (ran)
            compare(&t, e);
        free(t.operands[e].values);
    }
    free_vectors();
    return true;
}
