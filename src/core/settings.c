#include "core/settings.h"
#include "core/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool pl_starts_reproducible, pl_tracing, pl_detour;

static char complaint[128];

static bool read_switch(const char *name)
{
    const char *text = getenv(name);
    if (text && *text && strcmp(text, "0") != 0 && strcmp(text, "1") != 0)
        snprintf(complaint, sizeof complaint, "%s is '%.60s', not 0 or 1", name, text);
    return text && strcmp(text, "1") == 0;
}

__attribute__((constructor(101))) static void read_environment(void)
{
    pl_starts_reproducible = read_switch("PLAIT_REPRODUCIBLE");
    pl_tracing = read_switch("PLAIT_TRACE");
    pl_detour = pl_starts_reproducible || pl_tracing;
}

plait_status pl_check_settings(void)
{
    return *complaint ? pl_fail(PLAIT_ERR_ARGUMENT, "%s", complaint) : PLAIT_OK;
}
