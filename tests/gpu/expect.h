/* Checks on the status and the message of a call to Plait. */
#ifndef EXPECT_H
#define EXPECT_H

#include "check.h"

#include <plait/plait.h>

#include <stdlib.h>
#include <string.h>

static inline bool expect(plait_status got, plait_status wanted, const char *words,
                          const char *file, int line)
{
    if (got == wanted && (got == PLAIT_OK || strstr(plait_last_error(), words)))
        return check_pass();
    return check_fail(file, line, "expected %s \"%s\", got %s \"%s\"", plait_status_name(wanted),
                      words, plait_status_name(got), got == PLAIT_OK ? "" : plait_last_error());
}

/* The call gives `status`, and its message holds `words`. */
#define FAILS(call, status, words) expect(call, status, words, __FILE__, __LINE__)
#define OK(call) FAILS(call, PLAIT_OK, "")

/* As OK, for a call that the rest of the program cannot do without. */
#define NEED(call) (OK(call) ? (void)0 : exit(check_summary()))

/* Skips the program if `backend` has no device. */
static inline void need_device(const char *backend)
{
    int count = 0;
    if (plait_count_devices(backend, &count) == PLAIT_ERR_NO_DEVICE)
        check_skip_all("%s", plait_last_error());
}

static inline const char *exchange_nothing(void *user, const plait_packet *packet, int wait)
{
    (void)user, (void)packet, (void)wait;
    return NULL;
}

/* Makes reductions stop before their epilogue and go on, as they do across ranks. */
static inline plait_status become_one_rank(plait_context *ctx)
{
    return plait_set_exchange(ctx,
                              &(plait_exchange){sizeof(plait_exchange), .begin = exchange_nothing});
}

/* Whether the f64 vector `v` is first, first + step, ... */
static inline bool holds_ramp(plait_context *ctx, plait_view v, double first, double step)
{
    double *values = calloc((size_t)v.length, sizeof *values);
    bool same = values && plait_transfer(ctx, v, plait_f64(values, v.length)) == PLAIT_OK;
    for (int64_t i = 0; same && i < v.length; i++)
        same = values[i] == first + step * (double)i;
    free(values);
    return same;
}

static inline plait_status fill_ramp(plait_context *ctx, plait_view v, double first, double step)
{
    double *values = calloc((size_t)v.length, sizeof *values);
    for (int64_t i = 0; values && i < v.length; i++)
        values[i] = first + step * (double)i;
    plait_status status = plait_transfer(ctx, plait_f64(values, v.length), v);
    free(values);
    return status;
}

#endif
