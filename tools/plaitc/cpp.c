/* Writes the C++ headers: for each kernel a template over its C function, and if it has results a
 * second that returns them. <plait/operands.hpp> has what they use. */
#include "catalog.h"

#include <stdlib.h>

static bool is_result(const struct pl_param *p)
{
    return !p->is_vector && !p->reads;
}

static int count_inputs(const struct pl_formula *kernel)
{
    int count = 0;
    while (count < kernel->param_count && !is_result(&kernel->params[count]))
        count++;
    return count;
}

/* With the first `count` parameters. A user's functions are static, as their C functions are. */
static void put_head(struct pl_text *text, const struct pl_formula *kernel, int count, bool is_user,
                     const char *type)
{
    for (int i = 0; i < count; i++)
        pl_put(text, "%sclass T%d%s", i > 0 ? ", " : "template <", i, i + 1 < count ? "" : ">\n");
    pl_put(text, "[[gnu::always_inline]] %sinline %s %s%s(plait_context *ctx",
           is_user ? "static " : "", type, is_user ? "user_" : "", kernel->name);
    for (int i = 0; i < count; i++)
        pl_put(text, ", T%d &&p_%s", i, kernel->params[i].name);
    pl_put(text, ")\n{\n");
}

static void put_call(struct pl_text *text, const struct pl_formula *kernel, bool is_user)
{
    put_head(text, kernel, kernel->param_count, is_user, "void");
    pl_put(text, "plait::check(::plait_%s%s(ctx", is_user ? "user_" : "", kernel->name);
    for (int i = 0; i < kernel->param_count; i++) {
        const struct pl_param *p = &kernel->params[i];
        pl_put(text, ",\n    detail::pass<detail::%s, %s>(std::forward<T%d>(p_%s))",
               !p->is_vector ? "scalar"
               : p->list     ? "list_of_vectors"
                             : "vector_of_elements",
               p->writes ? "true" : "false", i, p->name);
    }
    pl_put(text, "));\n}\n");
}

/* A bit for each parameter that gets a complex value in a call of this type. */
static uint64_t complex_results(const struct pl_formula *kernel, int type)
{
    struct pl_diagnostic error;
    const struct pl_signature signature = pl_uniform_signature(kernel, type);
    struct pl_ir *ir = pl_lower(kernel, &signature, &error);
    uint64_t bits = 0;
    for (int s = 0; ir && s < ir->facts.scalar_count; s++)
        bits |= (uint64_t)(ir->facts.scalars[s].kind == PL_COMPLEX) << ir->facts.scalars[s].param;
    free(ir);
    return bits;
}

/* Results have the precision of the vectors and the `inout` scalars; with none, they are double. */
static void put_precision(struct pl_text *text, const struct pl_formula *kernel, int inputs)
{
    bool is_double = kernel->outline.has_position, is_set = false;
    pl_put(text, "[[maybe_unused]] constexpr bool is_double = detail::has_double<");
    for (int i = 0; i < inputs; i++) {
        const struct pl_param *p = &kernel->params[i];
        if (p->is_index || !(p->is_vector || p->writes))
            continue;
        pl_put(text, "%sT%d", is_set ? ", " : "", i);
        is_double |= p->is_integer;
        is_set = true;
    }
    pl_put(text, "> || %s;\n[[maybe_unused]] constexpr bool is_complex = detail::has_complex<",
           is_double || !is_set ? "true" : "false");
    for (int i = 0; i < inputs; i++)
        pl_put(text, "%sT%d", i > 0 ? ", " : "", i);
    pl_put(text, ">;\n");
}

static const struct pl_param *find_list(const struct pl_formula *kernel, int list)
{
    for (const struct pl_param *p = kernel->params; p < kernel->params + kernel->param_count; p++)
        if (p->is_vector && p->list == list)
            return p;
    return NULL;
}

/* The entries of a result that is a list. A kernel with j has vectors [j], or else [j, k]. */
static void put_entries(struct pl_text *text, const struct pl_formula *kernel, int list)
{
    const struct pl_param *same = find_list(kernel, list), *k = find_list(kernel, PL_K);
    if (same)
        pl_put(text, "std::size(p_%s)", same->name);
    else
        pl_put(text, "std::size(p_%s) * std::size(p_%s)", find_list(kernel, PL_J)->name, k->name);
}

static void put_returning_call(struct pl_text *text, const struct pl_formula *kernel, int inputs,
                               bool is_user)
{
    const uint64_t always = complex_results(kernel, PLAIT_F64);
    const uint64_t sometimes = complex_results(kernel, PLAIT_C64);
    put_head(text, kernel, inputs, is_user, "auto");
    put_precision(text, kernel, inputs);
    for (int i = inputs; i < kernel->param_count; i++) {
        const struct pl_param *p = &kernel->params[i];
        const char *type = p->is_position       ? "std::int64_t"
                           : always >> i & 1    ? "detail::number<is_double, true>"
                           : sometimes >> i & 1 ? "detail::number<is_double, is_complex>"
                                                : "detail::number<is_double, false>";
        if (p->list) {
            pl_put(text, "std::vector<%s> p_%s(", type, p->name);
            put_entries(text, kernel, p->list);
            pl_put(text, ");\n");
        } else if (p->extent) {
            pl_put(text, "std::array<%s, %d> p_%s{};\n", type, p->extent, p->name);
        } else {
            pl_put(text, "%s p_%s{};\n", type, p->name);
        }
    }
    pl_put(text, "plait::%s%s(ctx", is_user ? "user_" : "", kernel->name);
    for (int i = 0; i < kernel->param_count; i++) {
        if (i < inputs)
            pl_put(text, ", std::forward<T%d>(p_%s)", i, kernel->params[i].name);
        else
            pl_put(text, ", p_%s", kernel->params[i].name);
    }
    if (inputs + 1 == kernel->param_count) {
        pl_put(text, ");\nreturn p_%s;\n}\n", kernel->params[inputs].name);
        return;
    }
    for (int i = inputs; i < kernel->param_count; i++)
        pl_put(text, "%sstd::move(p_%s)", i > inputs ? ", " : ");\nreturn std::tuple(",
               kernel->params[i].name);
    pl_put(text, ");\n}\n");
}

void write_cpp_header(struct pl_text *text, const struct catalog *catalog)
{
    const bool is_user = catalog->name;
    const struct pl_word guard = pl_word("PLAIT_KERNELS_%sHPP", catalog->id);
    pl_put(text,
           "/* Generated by plaitc. */\n#ifndef %s\n#define %s\n\n#include <plait/plait.hpp>\n",
           guard.s, guard.s);
    if (is_user)
        pl_put(text, "\n#include \"%s.plait.h\"\n", catalog->name);
    pl_put(text, "\nnamespace plait {\n");
    for (int k = 0; k < catalog->kernel_count; k++) {
        const struct pl_formula *kernel = catalog->kernels[k];
        const int inputs = count_inputs(kernel);
        put_comment(text, kernel);
        put_call(text, kernel, is_user);
        if (inputs < kernel->param_count)
            put_returning_call(text, kernel, inputs, is_user);
    }
    pl_put(text, "\n}\n\n#endif\n");
}
