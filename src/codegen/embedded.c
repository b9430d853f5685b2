/* Finds embedded files, and puts one together with those that it includes. */
#include "codegen/embedded.h"

#include <assert.h>
#include <string.h>

const char *pl_embedded(const char *path)
{
    const struct pl_embedded_file *file = pl_embedded_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    assert(file->path && "cmake/library.cmake lists every file that is asked for");
    return file->text;
}

void pl_put_header(struct pl_text *text, const char *path)
{
    static const char directive[] = "\n#include ";
    const char *rest = pl_embedded(path);
    for (const char *at = rest; (at = strstr(at, directive)); at++) {
        const char *name = at + strlen(directive) + 1;
        const int size = (int)strcspn(name, "\">");
        if (name[-1] == '<' && strncmp(name, "plait/", 6) != 0)
            continue;
        pl_put_bytes(text, rest, (size_t)(at + 1 - rest));
        pl_put_header(text, pl_word("%.*s", size, name).s);
        rest = name + size + 1;
    }
    pl_put_verbatim(text, rest);
}
