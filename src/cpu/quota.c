/* Reads the CPU quota from control groups of version 1 or 2. */
#include "cpu/quota.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first or second number in a file of `folder`, or 0. "max" has none. */
static long long read_number(const char *folder, const char *name, bool second)
{
    char path[PATH_MAX], line[64], *end = line;
    FILE *file =
        snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
    if (!file)
        return 0;
    const long long first = fgets(line, sizeof line, file) ? strtoll(line, &end, 10) : 0;
    fclose(file);
    return second && first ? strtoll(end, NULL, 10) : first;
}

/* Every group above the process's own limits it too. A container may see only the top folder, which
 * then stands for its own group. */
static int least_quota(char *folder, size_t top, bool unified, int least)
{
    for (char *end = folder + strlen(folder); end && end >= folder + top;
         end = strrchr(folder, '/')) {
        *end = 0;
        const long long time = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", false);
        const long long period =
            time > 0 ? read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified) : 0;
        if (period > 0 && (time - 1) / period < least)
            least = (int)((time - 1) / period) + 1;
    }
    return least;
}

int pl_cpu_quota(const char *groups, const char *root)
{
    int least = INT_MAX;
    FILE *file = fopen(groups, "re");
    if (!file)
        return least;
    /* A line is "number:controllers:path", with no controllers in version 2. */
    for (char line[PATH_MAX], folder[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *path = strsep(&rest, "\n");
        if (!path)
            continue;
        const bool unified = !*controllers;
        bool has_cpu = unified;
        while (controllers && !has_cpu)
            has_cpu = strcmp(strsep(&controllers, ","), "cpu") == 0;
        if (has_cpu &&
            snprintf(folder, sizeof folder, "%s%s%s", root, unified ? "" : "/cpu", path) < PATH_MAX)
            least = least_quota(folder, strlen(folder) - strlen(path), unified, least);
    }
    fclose(file);
    return least;
}
