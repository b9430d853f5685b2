/* Starting a program that the host program never notices. */
#ifndef PLAIT_CPU_JIT_SPAWN_H
#define PLAIT_CPU_JIT_SPAWN_H

#include <stdbool.h>

/* Starts `path` in `folder`, in a session of its own and at low priority. It gets none of this
 * process's files or signal settings, and no LD_PRELOAD or PLAIT_ variable. It is no child of this
 * process, so no wait() reaps it and no SIGCHLD comes. False if it could not be started. */
bool pl_spawn_detached(const char *path, const char *const *argv, const char *folder);

#endif
