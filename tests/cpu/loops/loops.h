/* The parts of the test of the CPU's compiled loops. */
#ifndef LOOPS_H
#define LOOPS_H

#include "device.h"

void check_builtins(void);
void check_searches(void);
void check_distant_streams(void);
void check_tables(void);

/* A length at which `bytes` for each element are well beyond L2, or for level 3 beyond that.
 * Distant streams start below these, on a CPU whose default tuning has any. cpu/tuning forces them
 * on every CPU. */
static inline int64_t length_beyond(int level, int bytes)
{
    int64_t size = device.info->cache_bytes[level - 1];
    return (size ? size : level == 2 ? 512 << 10 : 8 << 20) * (level == 2 ? 5 : 1) / bytes + 1003;
}

/* Whether the last cache is small enough to outgrow in a quick test. If not, says so. */
static inline bool can_outgrow_cache(void)
{
    bool can = device.info->cache_bytes[2] <= 128 << 20;
    if (!can)
        check_skip("distant streams of reductions: the last cache is too large to outgrow quickly");
    return can;
}

#endif
