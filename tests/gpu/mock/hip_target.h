/* The GPU that the mock HIP runtime has. */
#ifndef MOCK_HIP_TARGET_H
#define MOCK_HIP_TARGET_H

#include <stdlib.h>
#include <string.h>

static inline const char *mock_hip_target(void)
{
    const char *target = getenv("MOCK_HIP_ARCH");
    return target ? target : "gfx90a:sramecc+:xnack-";
}

/* 0x90a for gfx90a. */
static inline int mock_hip_number(const char *target)
{
    return (int)strtol(target + strlen("gfx"), NULL, 16);
}

#endif
