/* Fills in the names of generated C. */
#include "codegen/cpu/printer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void put_named(const struct pl_c_printer *p, const char *text, const char *layout,
                      bool indents)
{
    const char *const words[][2] = {
        {"KERNEL", p->name}, {"WIDE", pl_type_name(p->ir->facts.wide)}, {"LAYOUT", layout}};
    while (*text) {
        size_t size = 1 + strcspn(text + 1, "KWL"), word = 0;
        while (word < 3 && strncmp(text, words[word][0], strlen(words[word][0])) != 0)
            word++;
        const char *piece = word < 3 ? words[word][1] : text;
        text += word < 3 ? strlen(words[word][0]) : size;
        size = word < 3 ? strlen(piece) : size;
        if (indents)
            pl_put(p->text, "%.*s", (int)size, piece);
        else
            pl_put_bytes(p->text, piece, size);
    }
}

void pl_put_template(const struct pl_c_printer *p, const char *template, const char *layout)
{
    put_named(p, template, layout, false);
}

void pl_put_c(const struct pl_c_printer *p, const char *format, ...)
{
    char *piece;
    va_list args;
    va_start(args, format);
    int size = vasprintf(&piece, format, args);
    va_end(args);
    p->text->failed |= size < 0;
    if (size >= 0) {
        put_named(p, piece, "", true);
        free(piece);
    }
}

struct pl_word pl_vector_type(const struct pl_node *node)
{
    return pl_word("pl_%c%s", node->kind == PL_CONDITION ? 'm' : 'v',
                   pl_type_name(node->precision));
}
