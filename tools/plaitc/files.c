/* Reads formula files, for plaitc and the command line. */
#include "files.h"
#include "ir/validate.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool read_source(const char *path, struct pl_source *source)
{
    /* One byte over the limit is enough for the parser to refuse the text. */
    char *text = calloc(PL_MAX_TEXT + 2, 1);
    FILE *file = text ? fopen(path, "rb") : NULL;
    size_t size = file ? fread(text, 1, PL_MAX_TEXT + 1, file) : 0;
    bool ok = file && !ferror(file);
    if (ok) {
        *source = (struct pl_source){path, text, size};
    } else {
        fprintf(stderr, "%s: %s\n", path, strerror(errno));
        free(text);
    }
    if (file)
        fclose(file);
    return ok;
}

struct pl_formula *read_formulas(struct pl_source source)
{
    struct pl_diagnostic error;
    struct pl_formula *first = pl_parse_valid(source, false, &error);
    if (!first)
        fprintf(stderr, "%s\n", error.text);
    return first;
}
