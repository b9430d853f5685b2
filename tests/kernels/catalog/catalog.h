/* What the parts of the catalog test share. entries.h explains the notation. */
#ifndef TESTS_CATALOG_H
#define TESTS_CATALOG_H

#include "device.h"

#include <stdio.h>

enum { MOST_OPERANDS = 16, LONGEST_LIST = 12 };

typedef long double _Complex exact;

struct entry {
    const char *kernel, *variant, *arguments;
    void (*loop)(void);
};

extern const struct entry entries[];
extern const int entry_count;

/* The sizes of a call: vectors of n, lists of k and j, and a batch of `count`. */
struct shape {
    int n, k, j, count;
};

/* The types of the vectors, and of those with a type of their own. */
struct types {
    plait_type common, own;
    bool real_scalars;
};

/* An argument in the oracle's memory: for each member of the batch, `width` list members of
 * `length` values. */
struct operand {
    exact *variable, *values;
    bool is_vector, only_written;
    int width, length;
    const struct operand *via; /* its index vector */
};

/* Sets `variable` and `is_vector` from a name of the loops. */
void find_variable(const char *name, size_t length, struct operand *operand);

/* Runs the entry's loop on the operands' values, for each member of the batch. */
void run_loop(const struct entry *entry, struct shape shape, struct operand *operands, int count);

/* Runs the entry on the device and compares. False if it has no meaning in these types. */
bool check_entry(const struct entry *entry, struct types types, struct shape shape);

/* Checks each call in the last column of a page's tables. */
void check_page(const char *path);

/* Runs some of its rows on values where libraries differ. */
void check_edges(FILE *page);

#endif
