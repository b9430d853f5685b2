/* The CPU quota of a container or a service. */
#ifndef PLAIT_CPU_QUOTA_H
#define PLAIT_CPU_QUOTA_H

/* The CPUs' worth of time that the process's control groups allow, rounded up, or INT_MAX. `groups`
 * is the file that lists them, and `root` the folder in which they are mounted. */
int pl_cpu_quota(const char *groups, const char *root);

#endif
