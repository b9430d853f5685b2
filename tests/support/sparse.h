#ifndef SPARSE_H
#define SPARSE_H

#include "check.h"

#include <stddef.h>
#include <sys/mman.h>

/* Zeros that take memory only where they are written. NULL, with a skip, if the system refuses. */
static inline void *map_sparse(size_t bytes)
{
    void *map = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (map == MAP_FAILED) {
        check_skip("cannot map %zu bytes of address space", bytes);
        return NULL;
    }
    return map;
}

#endif
