/* The CPU quota, from control groups as containers and services lay them out. */
#include "cpu/quota.h"
#include "check.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    int cpus;
    const char *groups;
    const char *files[4][2];
} cases[] = {
    {2, "0::/\n", {{"cpu.max", "200000 100000\n"}}},
    {1, "0::/\n", {{"cpu.max", "5000 100000\n"}}},
    {3, "0::/a/b\n", {{"a/b/cpu.max", "250000 100000\n"}, {"a/cpu.max", "max 100000\n"}}},
    {4, "0::/a/b:c\n", {{"a/b:c/cpu.max", "900000 100000\n"}, {"a/cpu.max", "200000 50000\n"}}},
    {INT_MAX, "0::/a\n", {{"a/cpu.max", "max 100000\n"}, {"b/cpu.max", "100000 100000\n"}}},
    {6,
     "5:cpuset:/other\n4:cpuacct,cpu:/job\n0::/\n",
     {{"cpu/job/cpu.cfs_quota_us", "600000\n"},
      {"cpu/job/cpu.cfs_period_us", "100000\n"},
      {"cpu/other/cpu.cfs_quota_us", "100000\n"},
      {"cpu/other/cpu.cfs_period_us", "100000\n"}}},
    {2,
     "4:cpu,cpuacct:/docker/unseen\n",
     {{"cpu/cpu.cfs_quota_us", "150000\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}}},
    {INT_MAX,
     "1:cpu:/\n",
     {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}}},
    {INT_MAX, "0::/\n", {{"cpu.max", "100000 0\n"}}},
    {INT_MAX, "0::/\n", {{"cpu.max", ""}}},
    {INT_MAX, "nonsense\n0:\n", {{"cpu.max", "100000 100000\n"}}},
};

static void put_file(const char *folder, const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = 0;
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    if (CHECKF(file, "cannot write %s", path)) {
        fputs(text, file);
        fclose(file);
    }
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

int main(void)
{
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char root[] = "groups.XXXXXX", groups[64];
        if (!CHECK(mkdtemp(root)))
            break;
        snprintf(groups, sizeof groups, "%s/cgroup", root);
        CHECK(pl_cpu_quota(groups, root) == INT_MAX);
        put_file(root, "cgroup", cases[i].groups);
        for (int f = 0; f < 4 && cases[i].files[f][0]; f++)
            put_file(root, cases[i].files[f][0], cases[i].files[f][1]);
        const int cpus = pl_cpu_quota(groups, root);
        CHECKF(cpus == cases[i].cpus, "case %zu: %d CPUs, not %d", i, cpus, cases[i].cpus);
        nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
    }
    return check_summary();
}
