/* Reads the switches in the environment, and keeps the complaints about all variables. */
#include "base/settings.h"
#include "base/error.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool pl_starts_reproducible, pl_tracing;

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

int pl_read_count(const char *name, int most, int otherwise)
{
    const char *text = getenv(name);
    char *end = NULL;
    long count = text && *text ? strtol(text, &end, 10) : otherwise;
    if (!end || (!*end && count >= 1 && count <= most))
        return (int)count;
    pl_complain(PLAIT_ERR_ARGUMENT, name, pl_word("not a number from 1 to %d", most).s);
    return otherwise;
}

__attribute__((constructor(101))) static void read_environment(void)
{
    pl_starts_reproducible = read_switch("PLAIT_REPRODUCIBLE");
    pl_tracing = read_switch("PLAIT_TRACE");
    read_switch("PLAIT_CACHE"); /* the cache reads it again, at each use */
    read_switch("PLAIT_LIBMVEC");
}

plait_status pl_check_settings(void)
{
    return verdict == PLAIT_OK ? PLAIT_OK : pl_fail(verdict, "%s", complaints);
}

void pl_forget_complaints(void)
{
    verdict = PLAIT_OK;
}
