/* Advice on names: those of other languages, and those that are misspelt. */
#include "lang/advice.h"

#include <string.h>
#include <strings.h>

struct form {
    const char *names, *form;
};

/* Those that differ from Plait's by a letter or two, as sqrtf does, are guessed. */
static const struct form functions[] = {
    {"fabs fabsf cabs cabsf dabs cdabs zabs absolute", "abs(x)"},
    {"fmax fmaxf maximum amax1 dmax1 max0", "max(x, y)"},
    {"fmin fminf minimum amin1 dmin1 min0", "min(x, y)"},
    {"maxval amax nanmax", "max(x)"},
    {"minval amin nanmin", "min(x)"},
    {"maxloc", "argmax(x) + 1"},
    {"minloc", "argmin(x) + 1"},
    {"real creal crealf dreal", "re(z)"},
    {"imag cimag cimagf aimag dimag", "im(z)"},
    {"conjg dconjg conjugate", "conj(z)"},
    {"cmplx dcmplx cmplxf", "complex(x, y)"},
    {"angle phase carg", "arg(z)"},
    {"polar rect", "r * exp(complex(0, angle))"},
    {"power powi pown ipow float_power", "x**y"},
    {"square sqr", "x**2"},
    {"exp2", "2**x"},
    {"exp10", "10**x"},
    {"rsqrt rsqrtf", "1 / sqrt(x)"},
    {"reciprocal", "1 / x"},
    {"ln alog", "log(x)"},
    {"arcsin", "asin(x)"},
    {"arccos", "acos(x)"},
    {"arctan", "atan(x)"},
    {"arctan2", "atan2(y, x)"},
    {"arcsinh", "asinh(x)"},
    {"arccosh", "acosh(x)"},
    {"arctanh", "atanh(x)"},
    {"cot cotan", "1 / tan(x)"},
    {"sec", "1 / cos(x)"},
    {"csc", "1 / sin(x)"},
    {"sech", "1 / cosh(x)"},
    {"coth", "1 / tanh(x)"},
    {"sinpi", "sin(pi * x)"},
    {"cospi", "cos(pi * x)"},
    {"sind", "sin(x * pi / 180)"},
    {"cosd", "cos(x * pi / 180)"},
    {"tand", "tan(x * pi / 180)"},
    {"sinc", "x != 0 ? sin(x) / x : 1"},
    {"radians deg2rad", "x * pi / 180"},
    {"degrees rad2deg", "x * 180 / pi"},
    {"ceiling", "ceil(x)"},
    {"nint anint idnint rint lrint lround nearbyint around", "round(x)"},
    {"int aint ifix idint fix", "trunc(x)"},
    {"frac fract", "x - floor(x)"},
    {"mod amod dmod remainder rem",
     "modulo(a, b), which has the sign of b, or fmod(a, b), which has that of a"},
    {"floor_divide", "floor(a / b)"},
    {"sgn signum", "sign(x)"},
    {"dsign isign", "copysign(a, b)"},
    {"signbit", "copysign(1, x) < 0"},
    {"scale scalbn", "ldexp(x, e)"},
    {"ilogb exponent frexp", "logb(x), which is 0 for an x from 1 to 2"},
    {"ieee_is_nan", "isnan(x)"},
    {"ieee_is_finite finite", "isfinite(x)"},
    {"nan_to_num", "isnan(x) ? 0 : x"},
    {"fma fmaf mad", "a * b + c, which is fused"},
    {"add subtract multiply divide negative", "the operator: + - * /"},
    {"logical_and", "a and b"},
    {"logical_or", "a or b"},
    {"logical_not", "not c"},
    {"merge", "where(c, a, b), with the condition first"},
    {"select ifelse iif cond", "where(c, a, b)"},
    {"clip clamp saturate", "min(max(x, low), high)"},
    {"relu", "max(x, 0)"},
    {"dim fdim", "max(x - y, 0)"},
    {"heaviside step", "x > 0 ? 1 : 0"},
    {"sigmoid expit", "1 / (1 + exp(-x))"},
    {"lerp mix", "a + t * (b - a)"},
    {"dble float double sngl dfloat float32 float64 astype",
     "the value alone: no number needs converting"},
    {"len length size numel shape", "n, the length of the vectors"},
    {"arange linspace iota range", "it with 'position', the element's number from 0"},
    {"zeros ones zeros_like ones_like full", "the number alone, as in y = 0"},
    {"dot ddot sdot inner dotu", "sum(x * y)"},
    {"dot_product vdot dotc", "sum(conj(x) * y)"},
    {"norm2 nrm2 dnrm2 snrm2", "norm(x)"},
    {"asum dasum norm1", "sum(abs(x))"},
    {"fsum nansum", "sum(x)"},
    {"mean average avg", "sum(x) / n"},
    {"std", "norm(x - m) / sqrt(n), with the mean m from an earlier kernel"},
    {"var", "sum(abs2(x - m)) / n, with the mean m from an earlier kernel"},
    {"cumsum cumprod sort argsort median rand random randn random_number",
     "that outside Plait, and pass the vector in: a formula sees one element at a time"},
    {"roll cshift eoshift diff gradient",
     "it with neighbours, as in shift(u, 1) - shift(u, -1), on a vector with ghost cells"},
    {"meshgrid indices", "it with position(d), the coordinate along axis d"},
    {"rms", "norm(x) / sqrt(n)"},
    {"count_nonzero", "count(x != 0)"},
    {"prod product", "exp(sum(log(x))), if x is positive"},
    {"epsilon huge tiny finfo", "the number, or pass it as a scalar: a formula has no types"}};

static const struct form values[] = {
    {"m_pi m_pif", "pi"},
    {"m_pi_2", "pi / 2"},
    {"m_e", "exp(1)"},
    {"m_sqrt2", "sqrt(2)"},
    {"m_ln2", "log(2)"},
    {"infinity huge_val huge_valf", "inf"},
    {"nan", "0 / 0, or isnan(x) to test for one"},
    {"true false", "a condition such as 'x > 0', or the number 1 or 0"},
    {"static_cast", "the value alone: no number needs converting"},
    {"_complex_i", "complex(0, 1)"},
    {"dbl_epsilon flt_epsilon dbl_max flt_max dbl_min flt_min",
     "the number, or pass it as a scalar: a formula has no types"}};

/* These may as well be a user's name that is misspelt, so they come after the guess. */
static const struct form likely_values[] = {
    {"i idx pos",
     "'position' for the element's number, from 0, or complex(0, 1) for the imaginary unit"},
    {"e", "exp(1) for Euler's number"},
    {"len size length", "n for the length of the vectors"},
    {"k j", "it only as the index of a list; a list of scalars can give each member a number"}};

static const struct {
    const char *name;
    int count;
    const char *advice;
} misuses[] = {{"sign", 2, "Fortran's sign(a, b) is copysign(a, b)"},
               {"atan", 2, "write atan2(y, x)"},
               {"log", 2, "write log(x) / log(base)"},
               {"round", 2, "write round(x * 100) / 100 for two decimals"},
               {"norm", 2, "it is the Euclidean norm; others are sum(abs(x)) and max(abs(x))"},
               {"sum", 2, "write sum(c ? x : 0) for a mask, and total(v[k]) to add up a list"},
               {"complex", 1, "write complex(x, 0)"},
               {"hypot", 3, "write hypot(hypot(x, y), z)"}};

static bool is_like(struct pl_token token, const char *word, size_t size)
{
    return (size_t)token.size == size && strncasecmp(token.at, word, size) == 0;
}

bool pl_is_among(struct pl_token token, const char *words)
{
    for (size_t size; *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        if (is_like(token, words, size))
            return true;
    }
    return false;
}

static const char *find(const struct form *table, size_t count, struct pl_token name)
{
    for (const struct form *f = table; f < table + count; f++)
        if (pl_is_among(name, f->names))
            return f->form;
    return NULL;
}

#define FIND(table, name) find(table, sizeof(table) / sizeof *(table), name)

const char *pl_own_form(struct pl_token name, bool is_call)
{
    return is_call ? FIND(functions, name) : FIND(values, name);
}

/* ---- Guessing ---- */

static bool same_letter(char a, char b)
{
    return a == b || ((a ^ b) == ' ' && (a | ' ') >= 'a' && (a | ' ') <= 'z');
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* The letters to add, drop, change or swap with the next. Case does not count. */
static int distance(struct pl_token a, struct pl_token b)
{
    int rows[3][PL_MAX_NAME + 1] = {{0}};
    for (int i = 0; i <= a.size; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *second = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b.size; j++) {
            row[j] = row[j - 1] + 1;
            if (i > 0)
                row[j] = least(least(row[j], above[j] + 1),
                               above[j - 1] + !same_letter(a.at[i - 1], b.at[j - 1]));
            if (i > 1 && j > 1 && same_letter(a.at[i - 1], b.at[j - 2]) &&
                same_letter(a.at[i - 2], b.at[j - 1]))
                row[j] = least(row[j], second[j - 2] + 1);
        }
    }
    return rows[a.size % 3][b.size];
}

/* Any short name is near any other, so those must match but for their case. */
static void consider(struct pl_guess *guess, struct pl_token known)
{
    const int size = guess->name.size > known.size ? guess->name.size : known.size;
    const int apart = distance(guess->name, known);
    if (apart <= (size >= 3) + (size >= 6) && (!guess->best.at || apart <= guess->distance)) {
        guess->best = known;
        guess->distance = apart;
    }
}

void pl_consider(struct pl_guess *guess, const char *known)
{
    consider(guess, (struct pl_token){.at = known, .size = (int)strlen(known)});
}

static bool is_same(struct pl_token a, struct pl_token b)
{
    return a.size == b.size && memcmp(a.at, b.at, (size_t)a.size) == 0;
}

/* The values that a body declares; a `let` only if it comes before `end`. */
static void consider_own(struct pl_guess *guess, const struct pl_formula *formula,
                         const struct pl_definition *within, const char *end)
{
    for (int i = 0; i < formula->param_count && !within; i++)
        pl_consider(guess, formula->params[i].name);
    for (const struct pl_statement *s = within ? within->body : formula->body; s; s = s->next)
        if (s->kind == STATEMENT_LET && s->target->token.at < end)
            consider(guess, s->target->token);
}

static void consider_defined(struct pl_guess *guess, const struct pl_file *file, bool is_function)
{
    for (const struct pl_definition *d = file->definitions; d; d = d->next)
        if (d->is_function == is_function)
            consider(guess, d->name);
}

static bool is_found(const struct pl_guess *guess)
{
    return guess->best.at && is_same(guess->name, guess->best);
}

/* To a formula, "#define NAME" is a comment. */
static bool is_macro(struct pl_source source, struct pl_token name)
{
    const struct pl_word line = pl_word("#define %.*s ", name.size, name.at);
    return memmem(source.text, source.size, line.s, strlen(line.s));
}

struct pl_word pl_name_advice(const struct pl_formula *formula, const struct pl_definition *within,
                              const struct pl_expr *e, struct pl_guess value,
                              struct pl_guess function)
{
    const struct pl_token name = e->token;
    const bool is_call = e->kind == EXPR_CALL;
    consider_defined(&value, formula->file, false);
    consider_own(&value, formula, within, name.at);
    consider_defined(&function, formula->file, true);
    pl_consider(&function, "where");
    pl_consider(&function, "total");
    pl_consider(&function, "largest");
    pl_consider(&function, "smallest");
    const struct pl_guess guess = is_call ? function : value;

    if (is_call && is_found(&value))
        return pl_word(
            "; it is a value: write %.*s alone, with no index, or with '*' for a product",
            name.size, name.at);
    if (!is_call && is_found(&function))
        return pl_word("; it is a function, and needs its arguments in parentheses");
    if (is_found(&guess))
        return pl_word("; a 'let' cannot use itself");
    const char *form = pl_own_form(name, is_call);
    if (form && (is_call || !guess.best.at || guess.distance > 0))
        return pl_word("; write %s", form);
    if (guess.best.at)
        return pl_word("; did you mean '%.*s'?", guess.best.size, guess.best.at);
    if (is_macro(formula->source, name))
        return pl_word("; '#define' starts a comment: write '%s %.*s%s = ...'",
                       is_call ? "function" : "const", name.size, name.at, is_call ? "(x)" : "");
    if (is_call)
        return pl_word("; define it outside the kernels, as in 'function %.*s(x) = ...'", name.size,
                       name.at);
    consider_own(&value, formula, within, formula->source.text + formula->source.size);
    if (is_found(&value))
        return pl_word("; its 'let' must come before it is used");
    if (within)
        return pl_word("; outside a kernel there are only constants and a function's own names");
    form = FIND(likely_values, name);
    return form ? pl_word("; write %s", form)
                : pl_word("; declare it as a parameter, with 'let', or with 'const'");
}

struct pl_word pl_target_advice(const struct pl_formula *formula, const struct pl_expr *target)
{
    struct pl_guess guess = {.name = target->token};
    for (int i = 0; i < formula->param_count; i++)
        if (formula->params[i].writes)
            pl_consider(&guess, formula->params[i].name);
    if (guess.best.at)
        return pl_word("; did you mean '%.*s'? 'let' makes a new one", guess.best.size,
                       guess.best.at);
    return pl_word("; write 'let %.*s = ...' to make a new one, or declare it as an output",
                   target->token.size, target->token.at);
}

struct pl_word pl_arguments_advice(const struct pl_expr *call)
{
    for (size_t i = 0; i < sizeof misuses / sizeof *misuses; i++)
        if (pl_token_is(call->token, misuses[i].name) && call->count == misuses[i].count)
            return pl_word("; %s", misuses[i].advice);
    return (struct pl_word){""};
}

struct pl_word pl_index_advice(const struct pl_formula *formula, const struct pl_expr *e)
{
    const struct pl_param *p = &formula->params[e->param];
    const struct pl_expr *index = e->args[0];
    const bool is_name = index->kind == EXPR_NAME;
    bool is_declared =
        is_name && (pl_token_is(index->token, "k") || pl_token_is(index->token, "j"));
    for (int i = 0; i < formula->param_count && is_name && p->is_vector; i++)
        is_declared |=
            formula->params[i].is_index && pl_token_is(index->token, formula->params[i].name);
    if (is_declared)
        return pl_word("; write it alone, or declare it as %s[%.*s]", p->name, index->token.size,
                       index->token.at);
    if (!p->is_vector)
        return pl_word("; write it alone, or declare it with a length, as in %s[3]", p->name);
    if (is_name)
        return pl_word("; a formula is about one element, so write %s alone", p->name);
    if (index->kind == EXPR_NUMBER)
        return pl_word(
            "; pass one element as a scalar, with plait_at, or declare sites, as in %s[3]",
            p->name);
    if (index->kind == EXPR_BINARY && !strchr("+-*/", *index->token.at))
        return pl_word("; there are no masks: write 'c ? a : b', as in sum(x > 0 ? x : 0)");
    return pl_word(
        "; a formula sees one element: for a neighbour, write shift(%s, -1) or shift(%s, 1)",
        p->name, p->name);
}
