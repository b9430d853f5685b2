/* The library's messages about arguments, in Fortran's terms: its types, its ways to write a list
 * or a section, and members and positions that count from 1. */
#include <plait/plait.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct phrase {
    const char *c, *fortran;
    bool counts; /* a number from 0 follows */
} phrases[] = {
    {"is not a view: build it with the functions of <plait/view.h>",
     .fortran = "is a plait_view that was never set, or an array whose elements are not evenly "
                "spaced as they must be here"},
    {"has the unknown type 0",
     .fortran = "is not real, complex or integer of kind 4 or 8, nor a plait_view"},
    {"has the negative length -1, as plait_split gives when the count does not divide the length",
     .fortran = "is from plait_split with a count that does not divide the length"},
    {"has the negative length -1",
     .fortran = "has no known size: it is an assumed-size array, or a section out of bounds"},
    {"has the negative batch count -1",
     .fortran = "has no known size: it is an assumed-size array"},
    {"must be a list: see plait_list",
     .fortran = "must be a list: an array of rank 2 or more, or an array of views"},
    {"i32 or i64", .fortran = "an integer"},
    {"needs i64", .fortran = "needs integer(8)"},
    {"a floating type", .fortran = "real or complex"},
    {"type f32", .fortran = "type real(4)"},
    {"type f64", .fortran = "type real(8)"},
    {"type c32", .fortran = "type complex(4)"},
    {"type c64", .fortran = "type complex(8)"},
    {"type i32", .fortran = "type integer(4)"},
    {"type i64", .fortran = "type integer(8)"},
    {"member ", "member ", true},
    {"at position ", "at position ", true},
    {"along axis ", "along dimension ", true}};

static const struct phrase *phrase_at(const char *text)
{
    for (const struct phrase *p = phrases; p < phrases + sizeof phrases / sizeof *phrases; p++) {
        const size_t size = strlen(p->c);
        if (strncmp(text, p->c, size) == 0 && p->counts == (text[size] >= '0' && text[size] <= '9'))
            return p;
    }
    return NULL;
}

/* A message about a formula quotes its text, and stays as it is. */
PLAIT_API const char *plait_fortran_last_error(void)
{
    static _Thread_local char message[1024];
    const char *from = plait_last_error();
    if (!strstr(from, ": argument '") || strchr(from, '\n'))
        return from;
    size_t size = 0;
    while (*from && size < sizeof message - 1) {
        const struct phrase *p = phrase_at(from);
        if (!p) {
            message[size++] = *from++;
            continue;
        }
        char *end = (char *)from + strlen(p->c), number[24] = "";
        if (p->counts)
            snprintf(number, sizeof number, "%lld", strtoll(end, &end, 10) + 1);
        size += (size_t)snprintf(message + size, sizeof message - size, "%s%s", p->fortran, number);
        from = end;
    }
    message[size < sizeof message ? size : sizeof message - 1] = '\0';
    return message;
}
