#include "base/settings.h"
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool pl_starts_reproducible, pl_tracing, pl_detour;

static char complaints[512];
static plait_status verdict;

void pl_complain(plait_status status, const char *name, const char *fault)
{
    size_t used = strlen(complaints);
    snprintf(complaints + used, sizeof complaints - used, "%s%s is '%.40s', %s", used ? "; " : "",
             name, getenv(name), fault);
    verdict = verdict == PLAIT_ERR_ARGUMENT ? verdict : status;
}

static bool read_switch(const char *name)
{
    const char *text = getenv(name);
    if (text && *text && strcmp(text, "0") != 0 && strcmp(text, "1") != 0)
        pl_complain(PLAIT_ERR_ARGUMENT, name, "not 0 or 1");
    return text && strcmp(text, "1") == 0;
}

__attribute__((constructor(101))) static void read_environment(void)
{
    pl_starts_reproducible = read_switch("PLAIT_REPRODUCIBLE");
    pl_tracing = read_switch("PLAIT_TRACE");
    pl_detour = pl_starts_reproducible || pl_tracing;
    read_switch("PLAIT_CACHE"); /* the cache reads it again, at each use */
}

plait_status pl_check_settings(void)
{
    return verdict == PLAIT_OK ? PLAIT_OK : pl_fail(verdict, "%s", complaints);
}

void pl_forget_complaints(void)
{
    verdict = PLAIT_OK;
}
