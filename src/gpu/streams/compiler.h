/* NVRTC or hipRTC: source to an image that the driver loads. Neither needs a GPU. */
#ifndef PLAIT_GPU_STREAMS_COMPILER_H
#define PLAIT_GPU_STREAMS_COMPILER_H

#include "gpu/streams/api.h"

#include <plait/plait.h>

enum { RTC_MAX_OPTIONS = 4 };

/* gpu/cuda/nvrtc.h and gpu/hip/hiprtc.h fill it in. */
struct rtc_compiler {
    struct rtc_api api;
    const char *const *symbols; /* the names of those functions */
    const char *(*error_name)(unsigned error);
    char options[RTC_MAX_OPTIONS][96]; /* the last ones may be empty */
    char release[48];
};

/* Gives an image, from malloc. A failure's message holds the compiler's log. */
plait_status pl_rtc_compile(const struct rtc_compiler *compiler, const char *source, char **image,
                            size_t *size);

#endif
