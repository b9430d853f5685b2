/* The calling thread's error message, and the names of statuses and types. */
#include "base/error.h"
#include "base/types.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[4096];

plait_status pl_fail(plait_status status, const char *format, ...)
{
    char text[sizeof message]; /* the old message may be an argument */
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    memcpy(message, text, strlen(text) + 1);
    return status;
}

plait_status pl_blame(plait_status status, const char *name)
{
    return pl_fail(status, "plait_%s: %s", name, message);
}

plait_status plait_set_error(plait_status status, const char *cause)
{
    return pl_fail(status, "%s", cause ? cause : "");
}

const char *plait_last_error(void)
{
    return message;
}

const char *plait_status_name(plait_status status)
{
    static const char *const names[] = {
        "PLAIT_OK",          "PLAIT_ERR_ARGUMENT", "PLAIT_ERR_TYPE",      "PLAIT_ERR_OVERLAP",
        "PLAIT_ERR_FORMULA", "PLAIT_ERR_MEMORY",   "PLAIT_ERR_NO_DEVICE", "PLAIT_ERR_UNSUPPORTED",
        "PLAIT_ERR_DEVICE",  "PLAIT_ERR_EXCHANGE"};
    return (unsigned)status < sizeof names / sizeof *names ? names[status] : "unknown";
}

const char *plait_type_name(plait_type type)
{
    return pl_type_name((int)type);
}
