/* Text to tokens, and places in the text to messages. */
#include "lang/tree.h"

#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static const char *text_start(struct pl_source source)
{
    bool marked = source.size >= 3 && memcmp(source.text, byte_order_mark, 3) == 0;
    return source.text + (marked ? 3 : 0);
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static bool continues_character(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

static void describe(struct pl_source source, const char *at, const char *cause, char *out,
                     size_t size)
{
    enum { CONTEXT = 120 }; /* bytes shown on each side of the place */
    const char *end = source.text + source.size, *line = text_start(source);
    int row = 1, column = 1;
    for (const char *p = line; p < at; p++) {
        if (ends_line(*p)) {
            row += !(*p == '\r' && p + 1 < end && p[1] == '\n');
            column = 1;
            line = p + 1;
        } else {
            column += !continues_character(*p);
        }
    }
    if (at - line > CONTEXT)
        line = at - CONTEXT;
    const char *stop = at;
    while (stop < end && *stop && !ends_line(*stop) && stop - at < CONTEXT)
        stop++;

    char indent[CONTEXT + 1];
    int width = 0;
    for (const char *p = line; p < at; p++)
        if (!continues_character(*p))
            indent[width++] = *p == '\t' ? '\t' : ' ';
    snprintf(out, size, "%.400s:%d:%d: %s\n%.*s\n%.*s^", source.file, row, column, cause,
             (int)(stop - line), line, width, indent);
}

void pl_reject(struct pl_reporter *reporter, int kind, const char *at, const char *format, ...)
{
    char cause[220];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    reporter->error->kind = kind;
    describe(reporter->source, at, cause, reporter->error->text, sizeof reporter->error->text);
    longjmp(reporter->escape, 1);
}

bool pl_token_is(struct pl_token token, const char *text)
{
    return strlen(text) == (size_t)token.size && memcmp(token.at, text, (size_t)token.size) == 0;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
}

/* A number runs on through letters and dots, so that "2x" and "1.2.3" are one bad token. */
static void lex_number(struct pl_reporter *reporter, struct pl_token *token, const char *end)
{
    const char *p = token->at;
    while (p < end && (is_word(*p) || *p == '.' ||
                       ((*p == '+' || *p == '-') && (p[-1] == 'e' || p[-1] == 'E'))))
        p++;
    token->kind = TOKEN_NUMBER;
    token->size = (int)(p - token->at);

    /* The text need not end in a zero byte, and the program's locale may write a decimal comma. */
    char *digits = calloc((size_t)token->size + 1, 1), *stop;
    locale_t plain = digits ? newlocale(LC_ALL_MASK, "C", (locale_t)0) : (locale_t)0;
    if (!plain) {
        free(digits);
        pl_reject(reporter, PL_NO_MEMORY, token->at, "out of memory");
    }
    token->number = strtod_l(memcpy(digits, token->at, (size_t)token->size), &stop, plain);
    bool malformed = *stop || strpbrk(digits, "xX");
    freelocale(plain);
    free(digits);

    int shown = token->size < 40 ? token->size : 40;
    if (malformed)
        pl_reject(reporter, PL_MALFORMED, token->at, "malformed number '%.*s'", shown, token->at);
    if (isinf(token->number))
        pl_reject(reporter, PL_MALFORMED, token->at, "the number '%.*s' is too large", shown,
                  token->at);
}

static void lex_symbol(struct pl_reporter *reporter, struct pl_token *token, const char *end)
{
    static const char *const symbols[] = {
        "->", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "(", ")", "{", "}",
        "[",  "]",  ",",  ";",  "?",  ":",  "+",  "-",  "*",  "/", "=", "<", ">"};
    token->kind = TOKEN_SYMBOL;
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        token->size = (int)strlen(symbols[i]);
        if (token->size <= end - token->at && pl_token_is(*token, symbols[i]))
            return;
    }
    unsigned char c = (unsigned char)*token->at;
    if (c > ' ' && c < 0x7F)
        pl_reject(reporter, PL_MALFORMED, token->at, "unexpected character '%c'", c);
    pl_reject(reporter, PL_MALFORMED, token->at,
              "unexpected byte 0x%02X; outside comments a formula is ASCII", c);
}

struct pl_token pl_lex(struct pl_reporter *reporter, const char *from)
{
    const char *end = reporter->source.text + reporter->source.size;
    const char *p = from == reporter->source.text ? text_start(reporter->source) : from;
    struct pl_token token = {.kind = TOKEN_END};
    for (bool comment = false; p < end; p++) {
        comment = (comment || *p == '#') && !ends_line(*p);
        token.starts_line |= ends_line(*p);
        if (!comment && !ends_line(*p) && *p != ' ' && *p != '\t')
            break;
    }
    token.at = p;
    if (p == end)
        return token;
    if (is_digit(*p) || (*p == '.' && p + 1 < end && is_digit(p[1]))) {
        lex_number(reporter, &token, end);
    } else if (is_word(*p)) {
        while (p < end && is_word(*p))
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
