/* Text that is malformed, too large, or only unusual. */
#include "formula.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BODY(statements) "kernel f(scalar a, in x, inout y) {\n    " statements "\n}\n"
#define REDUCING(statements) "kernel f(in x, inout y) -> (r) {\n    " statements "\n}\n"
#define USING "\nkernel f(inout y) { y = g(y) }"

/* An '@' marks where the caret belongs. */
static const struct {
    const char *text, *cause;
} malformed[] = {
    {"@", "expected 'kernel'"},
    {"# a comment\n@", "expected 'kernel'"},
    {"function f(@out y) { y = 1 }", "a 'kernel' has 'out'"},
    {"const a = 1@", "expected 'kernel'"},
    {"kernel @(out y) { y = 1 }", "expected a name"},
    {"kernel f(@y) { y = 1 }", "'inout'"},
    {"kernel f(out y, @) { y = 1 }", "'inout'"},
    {"kernel f(in x, out @x) { x = 1 }", "'x' is declared twice"},
    {"kernel f(out @n) { n = 1 }", "'n' is reserved"},
    {"kernel f(out @let) { }", "expected a name"},
    {"kernel f(in x[@2.5], out y) { y = 1 }", "1 to 64 components"},
    {"kernel f(scalar h[@0], out y) { y = 1 }", "length"},
    {"kernel @f(in x) { }", "no output"},
    {"kernel f(out y) { y = 1@", "the text ends"},
    {"kernel f(out y) { y = 1 }\n@kernel g(out y) { y = 2 }", "one kernel"},
    {"kernel f(in x, out @y) { }", "'y' is never set"},
    {"kernel f(inout y) -> (@r) { y = 1 }", "'r' is never set"},
    {"kernel f(out y) { y = @y + 1 }", "'y' is read before"},
    {"kernel f(scalar h[2], out y) { y = h[@2] }", "from 0 to 1"},
    {"kernel f(scalar h[2], out y) { y = @h }", "from 0 to 1"},
    {"kernel f(inout v[k]) { v[k] = v[@0] }", "write v[k]"},
    {"kernel f(inout v[k]) { v[k] = @v }", "write v[k]"},
    {"kernel f(scalar a[j, k], in x[j], out y[k]) { y[k] = a[@k] }", "write a[j, k]"},
    {"kernel f(scalar @a[k], out y) { y = a[k] }", "list of vectors [k]"},
    {"kernel f(in @x[j], inout y) { y += x[j] }", "list of vectors [k]"},
    {"kernel f(scalar @a[j, k], inout y[k]) { y[k] *= a[j, k] }", "list of vectors [j]"},
    {"kernel f(inout x[j], in y[k]) { @x[j] += y[k] }", "only to lists with k"},
    {"kernel f(in x[j], in v[k], inout y) { @y += x[j] * v[k] }", "only to lists with k"},
    {"kernel f(in v[k], inout scalar @s) { s += sum(v[k]) }", "'s' must be a list"},
    {"kernel f(in v[k]) -> (r) { @r += sum(v[k]) }", "'r' is read before"},
    {"kernel f(scalar a[k], out v[k]) { skip if a[k] @== 0; v[k] = 1 }", "before the loop"},
    {"kernel f(scalar a, out v[k]) { v[k] = 1; skip if a @== 0 }", "before the loop"},
    {"kernel f(inout v[k], inout y) { v[k] = 1; let t = y; v[k] += t; y = @t }",
     "loop that has ended"},
    {"kernel f(inout v[k], inout y) { let t = y; v[k] = @t }", "reads an output"},
    {"kernel f(scalar a, in v[k], inout w) -> (r) { r = a; w @+= r * v[k] }",
     "'r' is a scalar output"},
    {"kernel f(in x[j], inout y[k], inout scalar c[k]) { c[k] = 2; y[k] @+= c[k] * x[j] }",
     "'c' is a scalar output"},
    {"kernel f(in x[j], inout y[k], inout scalar c[k]) { y[k] @*= c[k] * 2; c[k] += sum(x[j]) }",
     "'c' is a scalar output"},
    {"kernel f(index i, inout integer h[i]) { @h[i] += 1 }", "integer vector"},
    {"kernel f(in x[@i], out y) { y = x[i] }", "no 'index i'"},
    {"kernel f(in i, in x[@i], out y) { y = x[i] }", "no 'index i'"},
    {"kernel f(index @k, in x[k], out y) { y = x[k] }", "cannot be index vectors"},
    {"kernel f(index i, in x[i], out y) { y = @x }", "write x[i]"},
    {"kernel f(index i, index m, in x[i], out y) { y = x[@m] }", "write x[i]"},
    {"kernel f(index i, in x, out y) { y = @x[i] }", "not an array"},
    {"kernel f(index i, out y) { y = @i }", "not a number"},
    {"kernel f(index i, out y) { y = 1; @i = 0 }", "index vector"},
    {"kernel f(in x, out integer y) { @y = complex(x, 1) }", "complex"},
    {"kernel f(in x, out real y) { @y = complex(x, 1) }", "complex"},
    {BODY("y += 2 * x * @alpah"), "unknown name 'alpah'"},
    {BODY("y = @bessel(x)"), "unknown function 'bessel'"},
    {BODY("y = @pow(x)"), "2 arguments"},
    {BODY("y = @min()"), "1 argument or more"},
    {BODY("y = @max(x, y, complex(x, 1))"), "real"},
    {BODY("y = @where(x > 0, x)"), "3 arguments"},
    {BODY("y = x ** @;"), "expected an expression"},
    {BODY("y = (x @> 0)**2"), "not a number"},
    {BODY("y = @1.0d"), "malformed number"},
    {BODY("@y = max(x)"), "reduction"},
    {BODY("y = @sin(complex(x, 1))"), "real"},
    {BODY("y = @sqrt(x, x)"), "1 argument"},
    {BODY("y = @abs()"), "1 argument"},
    {BODY("y = @floor(complex(x, 1))"), "real"},
    {BODY("y = x + @* a"), "expected an expression"},
    {BODY("y = (x + a @; y = 1"), "expected ')'"},
    {BODY("y = x @a"), "end of the statement"},
    {BODY("y = x\n    @+ a"), "expected a statement"},
    {BODY("y @== x"), "assignment"},
    {BODY("y = x > 0 ? x @; y = 1"), "expected ':'"},
    {BODY("y = x @$ 2"), "'$'"},
    {BODY("y = @\xCE\xB1 * x"), "ASCII"},
    {BODY("y = @1.2.3"), "malformed number"},
    {BODY("y = @2x"), "malformed number"},
    {BODY("y = @1e999"), "too large"},
    {BODY("y = @x[0]"), "not an array"},
    {BODY("y = x @> 0"), "not a number"},
    {BODY("y = @x ? 1 : 0"), "expected a condition"},
    {BODY("@x = y"), "'x', which is an input"},
    {BODY("@a = 1; y = x"), "'a', which is an input"},
    {BODY("@t = x"), "unknown name 't'"},
    {BODY("let t = x; @t = y"), "cannot be assigned"},
    {BODY("let t = x; let @t = y"), "'t' is declared twice"},
    {BODY("let t = @t + 1"), "unknown name 't'"},
    {BODY("skip if x @== 0; y = x"), "scalars only"},
    {REDUCING("@r = x"), "reduce it"},
    {REDUCING("r = sum(x); y = x @/ r"), "reduction"},
    {REDUCING("r = @sum(sum(x))"), "reduction"},
    {REDUCING("r = @max(complex(x, 1))"), "real"},
    {REDUCING("r = @atmax(x)"), "2 arguments"},
    {REDUCING("r = @atmin(x, sum(y))"), "reduction"},
    {REDUCING("r = @argmax(x) * 2"), "position"},
    {REDUCING("r = any(@x)"), "expected a condition"},
    {REDUCING("@r = x > 0"), "reduce it"},
    {REDUCING("y = any(x > 0) @? 1 : x"), "reduction"},
    {"function g(x) = @g(x)" USING, "recursion"},
    {"function g(x) = h(x)\nfunction h(x) = @g(x)" USING, "recursion"},
    {"const c = d; const d = @c + 1" USING, "recursion"},
    {"function g(x, t) = x\nkernel f(inout y) { y = @g(y) }", "'g' takes 2 arguments"},
    {"function g(x) = x; function @g(x, y) = x" USING, "'g' is declared twice"},
    {"function g(x, @x) = x" USING, "'x' is declared twice"},
    {"function g(x) = x; function idle(x) = @sinn(x)" USING, "unknown function 'sinn'"},
    {"function g(x) = @y" USING, "unknown name 'y'"},
    {"function g(x) { let t = x @}" USING, "the function's value"},
    {"function g(x) = @sin(complex(x, 1))" USING, "where line 2 uses 'g'"},
    {"function g(x) = @total(x)" USING, "stands in a kernel"},
    {"const c = 1 / @n" USING, "depends on the call"},
    {"const c = 1\nkernel f(out y) { @c = 2; y = c }", "'c' is a constant"},
    {"kernel f(in x[j], inout y[k]) { y[k] += @total(x[j]) }", "a kernel with j"},
    {"kernel f(in v[k]) -> (r) { r = @total(sum(v[k])) }", "sum(total(v[k]))"},
    {"kernel f(in v[k], inout y) -> (r) { y = total(v[k]); r = 0; @r += sum(v[k]) }",
     "cannot gather"},
    {"kernel f(inout v[k], inout y) { y += v[k] - total(v[k]); @v[k] = y }", "builds it up"},
    {"kernel f(inout v[k]) { v[k] = @largest(complex(v[k], 1)) }", "real"},
    {"\xEF\xBB\xBFkernel f(out y) { y = @z }", "unknown name 'z'"},
    {"kernel f(out y) {\r\n\r\n  y = @z\r\n}\r\n", "unknown name 'z'"},
    {"kernel f(out y) {\n\ty =\t@z # \xC3\xA9\n}", "unknown name 'z'"},
};

static bool is_refused(const char *formula, const char *file, const char *cause)
{
    const plait_kernel *kernel = NULL;
    plait_status status = plait_compile(device.ctx, formula, file, &kernel);
    bool refused = status == PLAIT_ERR_FORMULA && !kernel && strstr(plait_last_error(), cause);
    CHECKF(refused, "%.200s\ngives %s, and not \"%s\":\n%s", formula, plait_status_name(status),
           cause, status == PLAIT_OK ? "" : plait_last_error());
    plait_kernel_free(kernel);
    return refused;
}

static void check_malformed(const char *marked, const char *cause)
{
    int at = (int)strcspn(marked, "@"), row = 1;
    char formula[200], place[40], picture[400];
    snprintf(formula, sizeof formula, "%.*s%s", at, marked, marked + at + 1);
    if (!is_refused(formula, "step.plait", cause))
        return;

    const char *line = formula + (formula[0] == '\xEF' ? 3 : 0);
    for (int i = 0; i < at; i++) {
        if (formula[i] == '\n') {
            row++;
            line = formula + i + 1;
        }
    }
    snprintf(place, sizeof place, "step.plait:%d:%d: ", row, (int)(formula + at - line) + 1);
    char *end = picture + sprintf(picture, "\n%.*s\n", (int)strcspn(line, "\r\n"), line);
    for (; line < formula + at; line++)
        *end++ = *line == '\t' ? '\t' : ' ';
    memcpy(end, "^", 2);

    const char *message = plait_last_error(), *below = strchr(message, '\n');
    CHECKF(!strncmp(message, place, strlen(place)) && below && !strcmp(below, picture),
           "expected %s...%s\ngot %s", place, picture, message);
}

/* Every proper prefix of a kernel is malformed, wherever it stops. */
static void check_truncations(void)
{
    const plait_kernel *kernel = NULL;
    require_ok(plait_find_kernel("cg_update", &kernel));
    const char *whole = plait_kernel_formula(kernel);
    for (size_t size = 0; whole + size <= strrchr(whole, '}'); size++) {
        char *prefix = memcpy(require_memory(size + 1), whole, size);
        is_refused(prefix, NULL, "<formula>:");
        free(prefix);
    }
}

static void check_errors(void)
{
    for (int i = 0; i < COUNT(malformed); i++)
        check_malformed(malformed[i].text, malformed[i].cause);
    check_truncations();
}

/* The text is `start`, copies of `piece` with their numbers for its '%d', `middle`, as many copies
 * of `closing`, and a brace. */
static const struct limit {
    const char *start, *piece, *middle, *closing;
    int within, beyond;
    const char *cause;
} limits[] = {
    {"kernel f(out y", ", scalar a%d", ") { y = 1", "", 31, 32, "32 parameters"},
    {"kernel f(out y, scalar h[60]", ", in x%d", ") { y = 1", "", 3, 4, "64 operands"},
    {"kernel f(out y) { y = 1; let ", "t", " = 1", "", 63, 64, "63 characters"},
    {"kernel f(in x) -> (r) { r = 0", " + sum(x + %d.5)", "", "", 32, 33, "32 reductions"},
    {"kernel f(inout y) {", "y += %d.5\n", "", "", 1000, 5000, "4096 operations"},
    {"kernel f(inout y) { y = ", "(", "y", ")", 190, 201, "200 deep"},
    {"kernel f(inout y) { y = ", "(", "y", ")", 1, 100000, "200 deep"},
    {"kernel f(inout y) { y = ", "y ** ", "y", "", 190, 100000, "200 deep"},
    {"kernel f(inout y) { y = ", "+ ", "y", "", 190, 100000, "200 deep"},
    {"kernel f(inout y) { y = max(y", ", %d", ")", "", 1000, 100000, "4096 operations"},
    {"kernel f(inout v[k]) {", "v[k] -= total(v[k])\n", "", "", 16, 17, "16 folds"},
    {"kernel f(inout y) { y = ", "- ", "y", "", 190, 100000, "200 deep"},
    {"kernel f(inout y) { y = ", "y + ", "y", "", 190, 100000, "200 deep"},
    {"kernel f(inout y) { y = ", "y > 0 ? 1 : ", "y", "", 190, 50000, "200 deep"},
    {"kernel f(out y) { y = 1\n", "# fifteen bytes\n", "", "", 65530, 65536, "1 MiB"},
};

static char *expand(const struct limit *limit, int copies)
{
    struct text text = {0};
    append(&text, "%s", limit->start);
    for (int i = 0; i < copies; i++)
        append(&text, limit->piece, i);
    append(&text, "%s", limit->middle);
    for (int i = 0; i < copies; i++)
        append(&text, "%s", limit->closing);
    append(&text, "}");
    return text.chars;
}

static void check_limits(void)
{
    for (const struct limit *limit = limits; limit < limits + COUNT(limits); limit++) {
        char *within = expand(limit, limit->within), *beyond = expand(limit, limit->beyond);
        const plait_kernel *kernel = NULL;
        CHECK_OK(plait_compile(device.ctx, within, NULL, &kernel));
        plait_kernel_free(kernel);
        is_refused(beyond, NULL, limit->cause);
        free(within);
        free(beyond);
    }
}

static void check_text_forms(void)
{
    static const char *const forms[] = {
        "kernel f(in x, out y) {\n    let t = x + 1\n    y = 2 * t\n}\n",
        "kernel f(in x, out y) {\r\n    let t = x + 1 # one\r\n    y = 2 * t\r\n}\r\n",
        "\xEF\xBB\xBF# \xCF\x80 */ \\\nkernel f(in x, out y) { let t = x + 1; y = 2 * t }",
        "kernel\tf(in\tx,\tout\ty)\t{\n\tlet\tt=x+1\n\ty=2*t\n}",
        "kernel f(in x, out y) {\r    let t = x + 1 # one\r    y = 2 * t\r}",
        "\n\nkernel f(in x,\n out y)\n{;let t = (x\n + 1);;\n\n y = 2 *\n # two\n t; } # the end",
    };
    for (int i = 0; i < COUNT(forms); i++) {
        plait_view args[] = {put_filled(PLAIT_F32, 3, i), put_filled(PLAIT_F32, 3, -1)};
        if (run_formula(forms[i], args, 2))
            CHECK(get_number(args[1], 2).re == 2 * (i + 1));
    }
}

/* Every digit of a number counts, however many there are. */
static void check_long_numbers(void)
{
    static const struct {
        const char *start, *end; /* with zeros between them */
        int zeros;
        double value;
    } numbers[] = {
        {"1.", "", 125, 1},
        {"1.", "", 126, 1},
        {"", "7", 127, 7},
        {"1", "", 200, 1e200},
        {"0.", "25e301", 300, 2.5},
        {"3e", "2", 500, 300},
        {"9007199254740993.", "", 100000, 0x1p53}, /* a tie, which the last digit breaks */
        {"9007199254740993.", "1", 100000, 0x1p53 + 2},
    };
    for (int i = 0; i < COUNT(numbers); i++) {
        struct text text = {0};
        append(&text, "kernel f(out y) { y = %s%0*d%s }", numbers[i].start, numbers[i].zeros, 0,
               numbers[i].end);
        plait_view y = put_filled(PLAIT_F64, 1, -1);
        if (RUN(text.chars, y))
            CHECKF(get_number(y, 0).re == numbers[i].value, "number %d is %.17g", i,
                   (double)get_number(y, 0).re);
        free(text.chars);
    }
    struct text text = {0};
    append(&text, "kernel f(out y) { y = 1.%0*dx }", 200, 0);
    is_refused(text.chars, NULL, "malformed number '1.000");
    free(text.chars);
}

void check_text(void)
{
    check_errors();
    check_limits();
    check_text_forms();
    check_long_numbers();
}
