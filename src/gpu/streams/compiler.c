#include "gpu/streams/compiler.h"

#include "base/error.h"

#include <stdlib.h>

#define NAME_OF(member) compiler->symbols[API_INDEX(struct rtc_api, member)]

/* The status for what `call` returned; the message has the log of `program`, if there is one. */
static plait_status check(const struct rtc_compiler *compiler, unsigned error, const char *call,
                          gpu_rtc_program program)
{
    if (error == GPU_RTC_SUCCESS)
        return PLAIT_OK;
    size_t size = 0;
    char *log = NULL;
    if (program && compiler->api.log_size(program, &size) == GPU_RTC_SUCCESS)
        log = calloc(size + 1, 1);
    if (log && size > 0)
        compiler->api.log(program, log);
    /* hipRTC works in temporary files, and says nothing if it cannot make them. */
    const char *cause = !log ? "" : *log ? log : "Its log is empty. Can $TMPDIR be written to?";
    plait_status status =
        pl_fail(error == GPU_RTC_OUT_OF_MEMORY ? PLAIT_ERR_MEMORY : PLAIT_ERR_DEVICE,
                "%s failed: %s%s%s", call, compiler->error_name(error), log ? "\n" : "", cause);
    free(log);
    return status;
}

static plait_status fetch_image(const struct rtc_compiler *compiler, gpu_rtc_program program,
                                char **image, size_t *size)
{
    char *data = NULL;
    unsigned error = compiler->api.image_size(program, size);
    if (error == GPU_RTC_SUCCESS && !(data = malloc(*size)))
        error = GPU_RTC_OUT_OF_MEMORY;
    if (error == GPU_RTC_SUCCESS)
        error = compiler->api.image(program, data);
    if (error == GPU_RTC_SUCCESS)
        *image = data;
    else
        free(data);
    return check(compiler, error, "fetching the compiled kernel", NULL);
}

plait_status pl_rtc_compile(const struct rtc_compiler *compiler, const char *source, char **image,
                            size_t *size)
{
    gpu_rtc_program program = NULL;
    unsigned error = compiler->api.create(&program, source, "plait.cu", 0, NULL, NULL);
    if (error != GPU_RTC_SUCCESS)
        return check(compiler, error, NAME_OF(create), NULL);

    const char *options[RTC_MAX_OPTIONS];
    int count = 0;
    for (; count < RTC_MAX_OPTIONS && compiler->options[count][0]; count++)
        options[count] = compiler->options[count];
    error = compiler->api.compile(program, count, options);
    plait_status status = check(compiler, error, NAME_OF(compile), program);
    if (status == PLAIT_OK)
        status = fetch_image(compiler, program, image, size);
    compiler->api.destroy(&program);
    return status;
}
