/* The calling thread's error message. */
#ifndef PLAIT_BASE_ERROR_H
#define PLAIT_BASE_ERROR_H

#include <plait/plait.h>

/* Sets the message to the cause alone, and returns `status`. Long messages are cut at 4 KiB. */
__attribute__((cold, format(printf, 2, 3))) plait_status pl_fail(plait_status status,
                                                                 const char *format, ...);

static inline plait_status pl_out_of_memory(void)
{
    pl_fail(PLAIT_ERR_MEMORY, "out of memory");
    return PLAIT_ERR_MEMORY;
}

/* Fails for a null argument called `name`. */
static inline plait_status pl_null(const char *name)
{
    pl_fail(PLAIT_ERR_ARGUMENT, "argument '%s' is null", name);
    return PLAIT_ERR_ARGUMENT;
}

/* Puts "plait_NAME: " before the message. Returns `status`. */
__attribute__((cold)) plait_status pl_blame(plait_status status, const char *name);

/* What a public function returns: `status`, with a failure put down to plait_NAME. */
static inline plait_status pl_return(plait_status status, const char *name)
{
    return status == PLAIT_OK ? PLAIT_OK : pl_blame(status, name);
}

#endif
