/* Owns the generators' strings and files, so that they have nothing to free or to check. */
#include "dropins.h"

#include <assert.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

static struct string {
    struct string *next;
    char text[];
} * strings;

static struct output {
    const char *name;
    FILE *file;
} outputs[16];

static void require(bool ok, const char *subject)
{
    if (!ok) {
        fprintf(stderr, "plait-dropins: %s: %s\n", subject, strerror(errno));
        exit(1);
    }
}

const char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
    va_end(arguments);

    struct string *string = malloc(sizeof *string + size);
    require(string, "malloc");
    string->next = strings;
    strings = string;
    va_start(arguments, pattern);
    vsnprintf(string->text, size, pattern, arguments);
    va_end(arguments);
    return string->text;
}

void join(const char **list, const char *item)
{
    *list = **list ? format("%s, %s", *list, item) : item;
}

const char *fill(const char *text, const char *placeholder, const char *value)
{
    for (const char *at; (at = strstr(text, placeholder));)
        text = format("%.*s%s%s", (int)(at - text), text, value, at + strlen(placeholder));
    return text;
}

const char *read_file(const char *folder, const char *name)
{
    const char *path = format("%s/%s", folder, name), *text = "";
    FILE *file = fopen(path, "r");
    require(file, path);
    char piece[4096];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file));)
        text = format("%s%.*s", text, (int)size, piece);
    require(!ferror(file) && fclose(file) == 0, path);
    return text;
}

FILE *output(const char *name, const char *start)
{
    struct output *o = outputs;
    while (o->name && strcmp(o->name, name) != 0)
        o++;
    assert(o < outputs + COUNT(outputs) - 1);
    if (!o->name) {
        *o = (struct output){name, fopen(name, "w")};
        require(o->file && fputs(start, o->file) >= 0, name);
    }
    return o->file;
}

void finish(void)
{
    for (struct output *o = outputs; o->name; o++)
        require(!ferror(o->file) && fclose(o->file) == 0, o->name);
    for (struct string *next; strings; strings = next) {
        next = strings->next;
        free(strings);
    }
}
