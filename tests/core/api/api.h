/* The parts of the API test. */
#ifndef API_H
#define API_H

#include "device.h"

/* Checks that a call fails with `status`, that the message names the function and holds `words`,
 * and that the watched memory is as it was. */
#define REFUSED(status, words, call) check_refusal(call, status, words, #call, __FILE__, __LINE__)

void check_refusal(plait_status got, plait_status want, const char *words, const char *call,
                   const char *file, int line);

enum { WATCHED = 64 };

/* f64 elements on the device and on the host, which no refused call may change. */
extern plait_view watched;
extern double watched_host[WATCHED];

/* Makes them; they live until free_vectors. */
void watch(void);

void check_bad_input(void);
void check_bound_calls(void);
void check_overlap(void);
void check_services(void);
void check_flat_entries(void);
void check_callers(void);
void check_cpu_threads(void);

#endif
