/* The system's C compiler, at work on one entry of the disk cache.
 *
 * It works in a folder beside the entry, which is also the lock: of all processes that share the
 * cache, the one that makes the folder compiles. A script then files the result and removes the
 * folder, whatever has become of the program. */
#ifndef PLAIT_CPU_JIT_COMPILER_H
#define PLAIT_CPU_JIT_COMPILER_H

#include "base/cache.h"
#include "base/text.h"

/* Whether $PLAIT_CC is "none". */
bool pl_compiler_is_off(void);

/* The flags for the ISA in use. */
const char *pl_compiler_flags(void);

/* The seconds after which nothing is left of a compiler that was started. */
int pl_compiler_lifetime(void);

/* Whether any process is compiling this entry; and whether this process is compiling any. */
bool pl_is_compiling(const struct pl_cache_entry *entry);
bool pl_has_compiler_at_work(const struct pl_cache_entry *entry);

enum pl_start { PL_STARTED, PL_BUSY, PL_CANNOT_START };

/* Sets *why if it cannot start. If `log` is not NULL, it gets a descriptor from which the
 * compiler's messages can be read, to be closed. */
enum pl_start pl_start_compiler(const struct pl_cache_entry *entry, const char *source, int *log,
                                struct pl_word *why);

/* A compiler that fails before it has ever worked is not started again. Gives the reason for a
 * failure, with the start of the log unless that is -1. */
struct pl_word pl_note_outcome(const struct pl_cache_entry *entry, bool has_worked, int log);

#endif
