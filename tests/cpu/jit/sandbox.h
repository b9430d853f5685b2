/* A temporary working folder with a cache of its own, and a compiler that keeps records there:
 * `runs` has the process number of each run, and `seen` the last one's environment and files. */
#ifndef SANDBOX_H
#define SANDBOX_H

#include <stdbool.h>

void enter_sandbox(const char *real_compiler);

/* From now on the compiler first runs these shell commands. $HERE is the working folder. */
void compile_after(const char *commands);

/* Waits up to 30 s for these shell commands to succeed. */
bool comes_true(const char *commands);

bool shell(const char *commands);
int compiler_runs(void);

/* Makes the cache a file system of its own, for this process; or skips the test. */
void mount_cache(unsigned long flags, const char *options);

/* Checks that no process and no file is left but `entries` in the cache, and removes the folder. */
void leave_sandbox(int entries);

#endif
