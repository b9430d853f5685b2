/* Grids against plain loops. Usage: test_grids [--device NAME] [SUITE...] */
#include "grids.h"

#include <string.h>

uint64_t seed;

const plait_kernel *kernel_of(const char *formula)
{
    static struct {
        const char *formula;
        const plait_kernel *kernel;
    } known[64];
    int i = 0;
    while (known[i].formula && known[i].formula != formula)
        i++;
    if (i + 1 == COUNT(known))
        give_up("too many formulas");
    if (!known[i].formula)
        require_ok(plait_compile(device.ctx, formula, NULL, &known[i].kernel));
    known[i].formula = formula;
    return known[i].kernel;
}

void run(const char *formula, const plait_view *args, int count)
{
    if (device.is_cpu)
        CHECK_OK(plait_prepare(device.ctx, kernel_of(formula), args, count));
    CHECK_OK(plait_run(device.ctx, kernel_of(formula), args, count));
}

void check_refusal(plait_status status, plait_status wanted, const char *words)
{
    CHECKF(status == wanted && strstr(plait_last_error(), words), "%s, \"%s\": expected \"%s\"",
           plait_status_name(status), plait_last_error(), words);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } suites[] = {
        {"values", test_values}, {"stencils", test_stencils}, {"refusals", test_refusals}};
    const int first = argc > 2 && strcmp(argv[1], "--device") == 0 ? 3 : 1;
    device_open_from(first, argv);
    for (int s = 0; s < COUNT(suites); s++) {
        bool is_wanted = argc == first;
        for (int i = first; i < argc; i++)
            is_wanted |= strcmp(argv[i], suites[s].name) == 0;
        seed = 1 + (uint64_t)s;
        if (is_wanted)
            suites[s].run();
    }
    return device_finish();
}
