/* Text to tokens. */
#include "lang/advice.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool pl_token_is(struct pl_token token, const char *text)
{
    return strlen(text) == (size_t)token.size && memcmp(token.at, text, (size_t)token.size) == 0;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_sign(char c)
{
    return c == '+' || c == '-';
}

/* The value of the start of a number, and in `used` the characters that it takes. */
static double convert(struct pl_reporter *reporter, struct pl_token token, int *used)
{
    /* The program's locale may write a decimal comma. */
    char *digits = calloc((size_t)token.size + 1, 1), *stop;
    locale_t plain = digits ? newlocale(LC_ALL_MASK, "C", (locale_t)0) : (locale_t)0;
    if (!plain) {
        free(digits);
        pl_reject(reporter, PL_NO_MEMORY, token.at, "out of memory");
    }
    memcpy(digits, token.at, (size_t)token.size);
    digits[strcspn(digits, "xX")] = '\0'; /* no hexadecimal */
    char *letter = strpbrk(digits, "dD"); /* Fortran's 1.0d0 */
    if (letter)
        *letter = 'e';
    double value = strtod_l(digits, &stop, plain);
    bool takes_suffix = digits + strcspn(digits, ".eE") < stop; /* C's 1.0f; 2f may be 2 * f */
    *used = (int)(stop - digits) + (takes_suffix && *stop && strchr("fFlL", *stop));
    freelocale(plain);
    free(digits);
    return value;
}

/* A number runs on through letters and dots, so that "2x" and "1.2.3" are one bad token. */
static void lex_number(struct pl_reporter *reporter, struct pl_token *token, const char *end)
{
    const char *p = token->at;
    while (p < end && (pl_is_word(*p) || *p == '.' || (is_sign(*p) && strchr("eEdD", p[-1]))))
        p++;
    token->kind = TOKEN_NUMBER;
    token->size = (int)(p - token->at);

    int used, shown = token->size < 40 ? token->size : 40;
    token->number = convert(reporter, *token, &used);
    if (used < token->size)
        pl_reject(reporter, PL_MALFORMED, token->at, "malformed number '%.*s'%s", shown, token->at,
                  pl_number_advice(*token, used).s);
    if (isinf(token->number))
        pl_reject(reporter, PL_MALFORMED, token->at, "the number '%.*s' is too large", shown,
                  token->at);
}

/* Any other character is a token too, as are the pairs that only other languages have. The parser
 * refuses them, as it knows what would have fitted. */
static void lex_symbol(struct pl_reporter *reporter, struct pl_token *token, const char *end)
{
    static const char *const long_ones[] = {"**=", "===", "!==", "->", "+=", "-=", "*=", "/=", "^=",
                                            "==",  "!=",  "<=",  ">=", "**", "&&", "||", "++", "//",
                                            "/*",  "<>",  "<<",  ">>", "=>", "=<", "::", ":="};
    token->kind = TOKEN_SYMBOL;
    for (size_t i = 0; i < sizeof long_ones / sizeof *long_ones; i++) {
        token->size = *token->at == *long_ones[i] ? (int)strlen(long_ones[i]) : 0;
        if (token->size <= end - token->at && pl_token_is(*token, long_ones[i]))
            return;
    }
    token->size = 1;
    unsigned char c = (unsigned char)*token->at;
    if (c <= ' ' || c >= 0x7F)
        pl_reject(reporter, PL_MALFORMED, token->at,
                  "unexpected byte 0x%02X; outside comments a formula is ASCII%s", c,
                  pl_byte_advice(token->at).s);
}

/* The characters of a backslash that joins the next line to this one, with its line end; or 0. */
static size_t joint_size(const char *p)
{
    if (*p != '\\')
        return 0;
    const size_t size = 1 + strspn(p + 1, " \t");
    return pl_ends_line(p[size]) ? size + 1 + (p[size] == '\r' && p[size + 1] == '\n') : 0;
}

struct pl_token pl_lex(struct pl_reporter *reporter, const char *from)
{
    const char *end = reporter->source.text + reporter->source.size;
    const char *p = from == reporter->source.text ? pl_text_start(reporter->source) : from;
    struct pl_token token = {.kind = TOKEN_END};
    for (bool comment = false; p < end; p++) {
        comment = (comment || *p == '#') && !pl_ends_line(*p);
        token.starts_line |= pl_ends_line(*p);
        if (!comment && joint_size(p))
            p += joint_size(p) - 1;
        else if (!comment && !pl_ends_line(*p) && *p != ' ' && *p != '\t')
            break;
    }
    token.at = p;
    if (p == end)
        return token;
    if (is_digit(*p) || (*p == '.' && p + 1 < end && is_digit(p[1]))) {
        lex_number(reporter, &token, end);
    } else if (pl_is_word(*p)) {
        while (p < end && pl_is_word(*p))
            p++;
        token.kind = TOKEN_NAME;
        token.size = (int)(p - token.at);
        if (token.size > PL_MAX_NAME)
            pl_reject(reporter, PL_MALFORMED, token.at, "a name is longer than %d characters",
                      PL_MAX_NAME);
    } else {
        lex_symbol(reporter, &token, end);
    }
    return token;
}
