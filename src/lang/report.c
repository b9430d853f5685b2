/* Places in the text to messages. */
#include "lang/tree.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

const char *pl_text_start(struct pl_source source)
{
    bool marked = source.size >= 3 && memcmp(source.text, byte_order_mark, 3) == 0;
    return source.text + (marked ? 3 : 0);
}

static bool continues_character(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

/* The number of the line that holds `at`, from 1, and its start. */
static int find_line(struct pl_source source, const char *at, const char **line)
{
    const char *end = source.text + source.size;
    int row = 1;
    for (const char *p = *line = pl_text_start(source); p < at; p++) {
        if (pl_ends_line(*p)) {
            row += !(*p == '\r' && p + 1 < end && p[1] == '\n');
            *line = p + 1;
        }
    }
    return row;
}

void pl_describe(struct pl_source source, const char *at, const char *cause, char *out, size_t size)
{
    enum { CONTEXT = 120 }; /* bytes shown on each side of the place */
    const char *end = source.text + source.size, *line;
    int row = find_line(source, at, &line), column = 1;
    for (const char *p = line; p < at; p++)
        column += !continues_character(*p);
    if (at - line > CONTEXT)
        line = at - CONTEXT;
    const char *stop = at;
    while (stop < end && *stop && !pl_ends_line(*stop) && stop - at < CONTEXT)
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
    char cause[400];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    if (reporter->call) {
        const struct pl_token name = reporter->call->token;
        const char *line;
        size_t size = strlen(cause);
        snprintf(cause + size, sizeof cause - size, " (where line %d uses '%.*s')",
                 find_line(reporter->source, name.at, &line), name.size, name.at);
    }
    reporter->error->kind = kind;
    pl_describe(reporter->source, at, cause, reporter->error->text, sizeof reporter->error->text);
    longjmp(reporter->escape, 1);
}
