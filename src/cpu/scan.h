/* Quick looks through the tables that a call brings: pointers and indices. They come before the
 * pass, and so add to its time. */
#ifndef PLAIT_CPU_SCAN_H
#define PLAIT_CPU_SCAN_H

#include "core/device.h"

/* What scan.isa.c provides for each ISA. */
struct pl_scanner {
    bool (*has_bad_pointer)(const char *table, int64_t count, uint64_t misaligned);
    bool (*has_bad_index)(const char *indices, int64_t count, int size, int64_t first,
                          int64_t last);
};

/* The back end's functions of these names. */
bool pl_has_good_pointers(const plait_view *view);
bool pl_has_good_indices(const plait_view *view, int64_t first, int64_t last);

#endif
