/* Advice on punctuation and keywords from other languages. */
#include "lang/advice.h"

#include <string.h>
#include <strings.h>

enum {
    ANYWHERE = -1,
    IN_EXPRESSION = PL_AT_OPERAND | PL_AT_OPERATOR,
    IN_BODY = IN_EXPRESSION | PL_AT_STATEMENT | PL_AFTER_TARGET
};

#define TYPES                                                                          \
    "double float real int integer long complex logical bool auto var static f32 f64 " \
    "size_t int64_t real8 unsigned mut"

/* The first that fits is taken. A spelling is the text from the token on, in either case. */
static const struct spelling {
    int places;
    const char *spellings, *advice;
} spellings[] = {
    {ANYWHERE, ".and.", "write 'and'"},
    {ANYWHERE, ".or.", "write 'or'"},
    {ANYWHERE, ".not.", "write 'not'"},
    {ANYWHERE, ".eq.", "write '=='"},
    {ANYWHERE, ".ne.", "write '!='"},
    {ANYWHERE, ".lt.", "write '<'"},
    {ANYWHERE, ".le.", "write '<='"},
    {ANYWHERE, ".gt.", "write '>'"},
    {ANYWHERE, ".ge.", "write '>='"},
    {ANYWHERE, ".true. .false.", "write a condition, such as '1 > 0'"},
    {ANYWHERE, ".eqv. .neqv. .xor. xor",
     "compare conditions as numbers: (a ? 1 : 0) == (b ? 1 : 0)"},
    {PL_AT_OPERATOR, "//",
     "a comment starts with '#'; to divide and round down, write floor(a / b)"},
    {ANYWHERE, "// /* \"\"\" '''", "a comment starts with '#'"},
    {PL_AT_OPERATOR, "%re %im", "write re(z) or im(z)"},
    {PL_AT_OPERATOR | PL_AFTER_TARGET, "% mod",
     "write modulo(a, b), which has the sign of b as in Python, or fmod(a, b), as in C"},
    {IN_BODY, "/= <> ~= !==", "write '!=' for 'is not equal to'"},
    {PL_AT_OPERATOR, "=== is", "write '=='"},
    {PL_AT_OPERATOR, "=<", "write '<='"},
    {PL_AT_OPERATOR, "=>", "write '>='"},
    {PL_AT_OPERATOR, "=",
     "write '==' to compare. A statement assigns once, and arguments have no names"},
    {PL_AFTER_TARGET | PL_AFTER_NAME, ":= <- ==", "write '='"},
    {IN_BODY, "++ --", "write '+= 1' or '-= 1', as a statement"},
    {PL_AT_OPERATOR, "<< >>", "write ldexp(x, e) for x times 2 to the e"},
    {PL_AT_OPERATOR, ".* ./ .^",
     "write '*', '/' or '^' alone: all operators go element by element"},
    {PL_AT_OPERATOR, "@", "write sum(x * y) for an inner product"},
    {PL_AT_OPERATOR, "'", "write conj(z)"},
    {PL_AT_STATEMENT | PL_AT_TOP, "+ - ** *( / && || ? : and or",
     "to go on with a statement, end the line before with the operator, or use parentheses"},
    {PL_AT_STATEMENT | PL_AT_OPERAND | PL_AT_ROLE, "&",
     "a line goes on after an operator or a comma, with no '&'"},
    {PL_AT_OPERATOR, "&",
     "write 'and' between conditions. A line goes on after an operator, with no '&'"},
    {PL_AT_OPERATOR, "|", "write 'or' between conditions"},
    {PL_AT_OPERAND, "|", "write abs(x)"},
    {PL_AT_OPERAND, "~", "write 'not'"},
    {PL_AT_OPERAND, "not", "write '(not c)', in parentheses"},
    {ANYWHERE, "!", "a comment starts with '#'"},
    {PL_AT_STATEMENT | PL_AFTER_TARGET, "if else elif elseif endif then switch select where",
     "write 'y = c ? a : b' to choose for each element, or 'skip if c' to do nothing at all"},
    {IN_EXPRESSION, "if else then", "write 'c ? a : b', or where(c, a, b)"},
    {PL_AT_STATEMENT | PL_AFTER_TARGET | PL_AT_OPERATOR, "for do while forall enddo",
     "there are no loops: a statement is done for each element, and for each member of a list v[k]"},
    {PL_AFTER_TARGET, "return",
     "a kernel assigns to its outputs, and to results that are declared as in '-> (r)'"},
    {PL_AFTER_TARGET, "function def", "a function is defined outside the kernels"},
    {PL_AT_STATEMENT, "kernel", "the '}' of the one before is missing"},
    {PL_AT_STATEMENT | PL_AFTER_TARGET, "end", "a body ends with '}'"},
    {PL_AT_STATEMENT | PL_AFTER_TARGET, "const " TYPES, "write 'let t = ...', with no type"},
    {PL_AT_STATEMENT, "in out inout scalar", "a parameter is declared after the kernel's name"},
    {PL_AFTER_TARGET | PL_AT_OPERAND, "(: : ...",
     "a formula is about one element, so a vector is its name alone: x, not x(:) or x[:]"},
    {PL_AFTER_TARGET, "(",
     "a formula is about one element, so write y, not y(i); a function is defined outside the kernels"},
    {PL_AFTER_TARGET, ".re .im .real .imag", "assign both parts: z = complex(a, b)"},
    {PL_AFTER_TARGET, ",", "a statement assigns to one output"},
    {PL_AT_OPERATOR, ",",
     "a number has a decimal point, a complex one is complex(a, b), and a statement ends with ';'"},
    {PL_AT_OPERAND, "real", "write re(z) for a real part. No number needs converting"},
    {PL_AT_OPERAND, "integer", "write trunc(x)"},
    {PL_AT_OPERAND, "index", "'position' is the element's number, from 0"},
    {PL_AT_OPERAND, "[ {", "only parentheses group, and only parameters are arrays"},
    {PL_AT_OPERAND | PL_AT_STATEMENT, "*", "there are no pointers: write the name alone"},
    {PL_AT_TOP, "def lambda inline pure elemental fn func double float real static",
     "write 'function f(x) = ...', 'const c = ...' or 'kernel f(in x, out y) { ... }', with no types"},
    {PL_AT_TOP, "let parameter constexpr constant define", "write 'const c = ...'"},
    {PL_AT_TOP, "void subroutine __global__ __kernel", "write 'kernel f(in x, out y) { ... }'"},
    {PL_AT_TOP, "import from use include implicit module", "a formula needs no such line"},
    {PL_AT_TOP, "end", "a kernel ends with its '}', and a function with its value"},
    {PL_AT_ROLE, "input", "write 'in'"},
    {PL_AT_ROLE, "output", "write 'out'"},
    {PL_AT_ROLE, "const vector intent " TYPES,
     "write 'scalar a' or 'in x', with no type: the arguments of a call give the types"},
    {PL_AT_NAME, "out", "write 'inout' for a vector that is read and written"},
    {PL_AT_NAME, "scalar", "write 'scalar a', 'inout scalar a', or '-> (a)' for a result"},
    {PL_AT_NAME | PL_AFTER_NAME, "* & : :: " TYPES,
     "a name has no type: the arguments of a call give the types"},
    {PL_AFTER_NAME | PL_AT_SHAPE, "(: ] :", "a vector is declared by its name alone, as in 'in x'"},
    {PL_AFTER_NAME, "=", "a parameter has no default. A value is named by 'const c = ...'"},
    {PL_AT_BODY, "result return returns",
     "a kernel's results are declared as in '-> (r)', and a function is 'function f(x) = ...'"},
};

/* What stands before the token may be the stranger. */
static const struct spelling openings[] = {
    {PL_AFTER_NAME, TYPES, "a name has no type: the arguments of a call give the types"},
};

static bool starts_with(const char *text, const char *spelling, size_t size)
{
    return strncasecmp(text, spelling, size) == 0 &&
           !(pl_is_word(spelling[size - 1]) && pl_is_word(text[size]));
}

static const char *find(const struct spelling *table, size_t count, int place, const char *text)
{
    for (const struct spelling *s = table; s < table + count; s++)
        for (const char *word = s->spellings; s->places & place && *word;) {
            size_t size = strcspn(word, " ");
            if (starts_with(text, word, size))
                return s->advice;
            word += size + (word[size] == ' ');
        }
    return NULL;
}

#define FIND(table, place, text) find(table, sizeof(table) / sizeof *(table), place, text)

static struct pl_word advise(const char *advice)
{
    return advice ? pl_word("; %s", advice) : (struct pl_word){""};
}

static struct pl_token word_at(const char *at)
{
    struct pl_token word = {.kind = TOKEN_NAME, .at = at};
    while (pl_is_word(at[word.size]) && word.size < PL_MAX_NAME)
        word.size++;
    return word;
}

/* np.linalg.norm(x), std::sqrt(x), x.real and x.sum(). */
static struct pl_word member_advice(struct pl_token owner, struct pl_token dot)
{
    const bool is_module = pl_is_among(owner, "np numpy math cmath std scipy sp jnp torch cp tf");
    struct pl_token member = word_at(dot.at + dot.size);
    while (is_module && member.at[member.size] == '.')
        member = word_at(member.at + member.size + 1);
    const bool is_call = !is_module || member.at[member.size] == '(';
    const char *form = pl_own_form(member, is_call);
    if (form)
        return pl_word("; write %s", form);
    return pl_word("; write %.*s%s, with no %s", member.size, member.at, is_call ? "(x)" : "",
                   is_module ? "prefix" : "dot");
}

/* Whether the text before `end` is a cast, as in "(double)". */
static bool ends_cast(struct pl_source source, const char *end)
{
    const char *start = end;
    while (start > source.text && pl_is_word(start[-1]))
        start--;
    return start > source.text && start[-1] == '(' && pl_is_among(word_at(start), TYPES);
}

/* After an operand, where no spelling fits. */
static struct pl_word operator_advice(struct pl_source source, struct pl_token previous,
                                      struct pl_token token)
{
    if ((pl_token_is(token, ".") || pl_token_is(token, "::")) &&
        word_at(token.at + token.size).size)
        return member_advice(previous, token);
    if (pl_token_is(previous, "skip"))
        return advise("write 'skip if c'");
    if (pl_token_is(previous, "lambda"))
        return advise("write 'function f(x) = ...', outside the kernels");
    if (pl_token_is(previous, ")") && ends_cast(source, previous.at))
        return advise(
            "there are no casts: no number needs converting, and trunc(x) drops a fraction");
    if (token.starts_line)
        return advise(NULL);
    if (pl_token_is(token, ":"))
        return advise("there are no slices: pass a part of a vector with plait_slice");
    if (token.kind != TOKEN_SYMBOL || pl_token_is(token, "("))
        return advise(
            "a product needs its '*', a function its parentheses, and a statement its ';'");
    return advise(NULL);
}

struct pl_word pl_syntax_advice(struct pl_source source, enum pl_place place,
                                struct pl_token previous, struct pl_token token)
{
    const char *advice = FIND(openings, place, previous.at);
    if (!advice && place == PL_AFTER_TARGET && previous.kind == TOKEN_NAME)
        advice = FIND(spellings, place, previous.at);
    if (!advice)
        advice = FIND(spellings, place, token.at);
    if (advice)
        return advise(advice);
    switch (place) {
    case PL_AT_OPERATOR: return operator_advice(source, previous, token);
    case PL_AT_RESULTS: return advise("results stand in parentheses, as in '-> (r)'");
    case PL_AT_BODY: return advise("write 'kernel f(...) { ... }' or 'function f(x) = ...'");
    case PL_AT_ROLE:
        return advise(token.kind == TOKEN_NAME ? "each parameter has its own, as in 'in x, in y'"
                                               : NULL);
    case PL_AT_NAME: return advise(token.kind == TOKEN_NAME ? "that is a keyword" : NULL);
    case PL_AT_TOP:
        if (pl_is_among(token, "kernel function const"))
            return advise("keywords are in lower case");
        return advise(
            token.kind == TOKEN_NAME
                ? "write 'const c = ...', or 'kernel f(in x, out y) { ... }' around statements"
                : NULL);
    case PL_AFTER_TARGET:
        return advise(pl_is_among(previous, "let skip") ? "keywords are in lower case" : NULL);
    default: return advise(NULL);
    }
}

struct pl_word pl_number_advice(struct pl_token token, int used)
{
    const char *rest = token.at + used;
    const char *advice = FIND(spellings, PL_AT_OPERATOR, rest[-1] == '.' ? rest - 1 : rest);
    if (advice && (rest[-1] == '.' || *rest == '.'))
        return advise(advice);
    if (*rest == '_')
        return advise("write it with no '_' and no kind: the arguments of a call give the types");
    if (used == 1 && *token.at == '0' && strchr("xX", *rest))
        return advise("numbers are decimal");
    if (used + 1 == token.size && used < 40 && strchr("ijIJ", *rest))
        return pl_word("; write complex(0, %.*s) for an imaginary number", used, token.at);
    const struct pl_token name = word_at(rest);
    if (used < 40 && used + name.size == token.size && !pl_is_among(name, "e d u ul ll"))
        return pl_word("; write %.*s, or %.*s * %.*s for a product", used, token.at, used, token.at,
                       name.size, rest);
    return advise(NULL);
}

struct pl_word pl_byte_advice(const char *at)
{
    static const struct spelling characters[] = {
        {ANYWHERE, "\xE2\x88\x92 \xE2\x80\x93 \xE2\x80\x94", "write '-'"},
        {ANYWHERE, "\xC3\x97 \xC2\xB7 \xE2\x8B\x85 \xE2\x88\x97", "write '*'"},
        {ANYWHERE, "\xC3\xB7", "write '/'"},
        {ANYWHERE, "\xC2\xB2", "write '**2'"},
        {ANYWHERE, "\xC2\xB3", "write '**3'"},
        {ANYWHERE, "\xCF\x80", "write 'pi'"},
        {ANYWHERE, "\xE2\x88\x9A", "write sqrt(x)"},
        {ANYWHERE, "\xE2\x88\x9E", "write 'inf'"},
        {ANYWHERE, "\xE2\x89\xA4", "write '<='"},
        {ANYWHERE, "\xE2\x89\xA5", "write '>='"},
        {ANYWHERE, "\xE2\x89\xA0", "write '!='"},
        {ANYWHERE, "\xE2\x86\x92", "write '->'"},
        {ANYWHERE, "\xCE \xCF", "spell a Greek letter out, as in 'rho'"},
        {ANYWHERE, "\xC2\xA0 \xE2\x80\xAF \xE2\x80\x89 \xE3\x80\x80",
         "this only looks like a space"},
        {ANYWHERE, "\xE2\x80\x8B \xEF\xBB\xBF \xC2\xAD", "delete this invisible character"},
        {ANYWHERE, "\xFF\xFE \xFE\xFF", "save the file as UTF-8, not as UTF-16"}};
    return advise(*at ? FIND(characters, ANYWHERE, at) : "save the file as UTF-8, not as UTF-16");
}
