/* The device under test, and vectors on it. A failure to set one up ends the program. */
#ifndef DEVICE_H
#define DEVICE_H

#include "check.h"
#include "number.h"
#include <plait/plait.h>

/* Checks that a call succeeds. */
#define CHECK_OK(call) CHECKF((call) == PLAIT_OK, "%s: %s", #call, plait_last_error())

struct device {
    const char *name;
    plait_context *ctx;
    const plait_info *info;
    bool is_cpu;
    bool fused; /* it has a fused multiply-add: all but the x86 baseline */
};

/* The device under test, and the CPU to compare it with. They may be the same. */
extern struct device device, cpu;

/* Opens both, or skips the program if the device or the ISA in $PLAIT_ISA is missing. */
void device_open(const char *name);

/* Opens the device that `[--device NAME]` names; the CPU by default. */
void device_open_from(int argc, char **argv);

/* Frees the vectors, closes the contexts, and gives check_summary(). */
int device_finish(void);

/* Whether the device's element-wise results can be held to the CPU's bits. */
bool device_matches_cpu(void);

_Noreturn void give_up(const char *cause);
void require_ok(plait_status status);

/* Zeroed memory, for free(). */
void *require_memory(size_t bytes);

/* These make vectors on the device, which live until free_vectors. */
plait_view new_vector(plait_type type, int64_t length);
plait_view put_bytes(plait_type type, int64_t length, const void *elements);
plait_view put_numbers(plait_type type, int64_t length, const struct number *values);
plait_view put_filled(plait_type type, int64_t length, double value);
void free_vectors(void);

/* Element i of a single vector on the device, and all of a contiguous one. */
struct number get_number(plait_view vector, int64_t i);
void get_numbers(plait_view vector, struct number *values);

#endif
