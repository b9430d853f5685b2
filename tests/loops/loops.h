/* The parts of the test of the CPU's compiled loops. */
#ifndef LOOPS_H
#define LOOPS_H

#include "device.h"

void check_builtins(void);
void check_searches(void);
void check_strands(void);
void check_tables(void);

/* A length at which `bytes` for each element are well beyond the cache of this level, from 1. */
static inline int64_t length_beyond(int level, int bytes)
{
    int64_t size = device.info->cache_bytes[level - 1];
    return (size ? size : level == 2 ? 512 << 10 : 8 << 20) * (level == 2 ? 5 : 1) / bytes + 1003;
}

#endif
