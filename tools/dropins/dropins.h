/* The generators, and the strings and files that they work with. Each string and file lasts until
 * finish(). A failure ends the program with a message and the status 1. */
#ifndef DROPINS_H
#define DROPINS_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

/* Each reads its templates under `compat`, and writes to the current folder. */
void write_blas(const char *compat);
void write_rocblas(const char *compat);
void write_hipfort(const char *compat);

const char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

/* Adds an item to a list with commas, which starts as "". */
void join(const char **list, const char *item);

/* Replaces each occurrence of a placeholder, which the value must not contain. */
const char *fill(const char *text, const char *placeholder, const char *value);

const char *read_file(const char *folder, const char *name);

/* The file of this name in the current folder. The first call creates it, and writes `start`. */
FILE *output(const char *name, const char *start);

/* Closes the files, checks that all was written, and frees the strings. */
void finish(void);

#endif
