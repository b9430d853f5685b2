/* The native API's contracts, apart from the kernels' arithmetic. */
#include "api.h"

#include <fenv.h>
#include <string.h>

plait_view watched;
double watched_host[WATCHED];

void watch(void)
{
    for (int i = 0; i < WATCHED; i++)
        watched_host[i] = i + 1;
    watched = put_bytes(PLAIT_F64, WATCHED, watched_host);
}

static bool is_unchanged(void)
{
    struct number values[WATCHED];
    get_numbers(watched, values);
    for (int i = 0; i < WATCHED; i++)
        if (values[i].re != i + 1 || watched_host[i] != i + 1)
            return false;
    return true;
}

void check_refusal(plait_status got, plait_status want, const char *words, const char *call,
                   const char *file, int line)
{
    const char *message = got == PLAIT_OK ? "" : plait_last_error();
    /* plait_run and its like may speak in the name of their kernel. */
    bool general = !strncmp(call, "plait_run", 9) || !strncmp(call, "plait_prepare", 13) ||
                   !strncmp(call, "plait_bind", 10);
    size_t name = general ? 0 : strcspn(call, "(");
    if (got != want || !strstr(message, words) || strncmp(message, call, name) != 0) {
        check_fail(file, line, "%s gives %s \"%s\", not %s with \"%s\"", call,
                   plait_status_name(got), message, plait_status_name(want), words);
    }
    if (is_unchanged()) {
        check_pass();
        return;
    }
    check_fail(file, line, "%s changed an operand", call);
    for (int i = 0; i < WATCHED; i++)
        watched_host[i] = i + 1;
    require_ok(plait_transfer(device.ctx, plait_f64(watched_host, WATCHED), watched));
}

int main(int argc, char **argv)
{
    /* Loading the library has left the floating-point modes alone. */
    volatile double tiny = 0x1p-1060;
    CHECK(fegetround() == FE_TONEAREST && tiny / 2 * 0x1p1000 == 0x1p-61);

    device_open_from(argc, argv);
    if (!device.info->has_f64)
        check_skip_all("these checks use f64, which the device lacks");
    watch();
    if (device.is_cpu) {
        check_cpu_threads();
        check_flat_entries();
    }
    check_callers();
    check_bad_input();
    check_overlap();
    check_bound_calls();
    check_services();
    return device_finish();
}
