/* Sites and block fixed point, against plain loops.
 * Usage: test_sites [--device NAME] [--trials N] [PART...]; with no part, all of them. */
#include "sites.h"

#include <stdlib.h>

int trials = 150;

const plait_kernel *compile(const char *formula)
{
    const plait_kernel *kernel = NULL;
    require_ok(plait_compile(device.ctx, formula, NULL, &kernel));
    return kernel;
}

const plait_kernel *builtin(const char *name)
{
    const plait_kernel *kernel = NULL;
    require_ok(plait_find_kernel(name, &kernel));
    return kernel;
}

bool run_call(bool binds, const plait_kernel *kernel, const plait_view *args, int count)
{
    plait_bound *bound = NULL;
    const bool ran = CHECK_OK(plait_prepare(device.ctx, kernel, args, count)) &&
                     (binds ? CHECK_OK(plait_bind(device.ctx, kernel, args, count, &bound)) &&
                                  CHECK_OK(plait_bound_run(bound))
                            : CHECK_OK(plait_run(device.ctx, kernel, args, count)));
    /* A loop that does not compile would leave the interpreter to pass the test. */
    const char *compiler = getenv("PLAIT_CC");
    if (ran && binds && device.is_cpu && compiler && strcmp(compiler, "none") != 0)
        CHECKF(strstr(plait_bound_engine(bound), "interpreter") == NULL, "the engine is: %s",
               plait_bound_engine(bound));
    plait_bound_free(bound);
    return ran;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*check)(void);
    } parts[] = {{"values", check_values},
                 {"reductions", check_reductions},
                 {"fixed", check_fixed},
                 {"fixed_kernels", check_fixed_kernels},
                 {"refusals", check_refusals}};
    int first = argc >= 3 && !strcmp(argv[1], "--device") ? 3 : 1, found = 0;
    device_open_from(first, argv);
    if (!device.info->has_f64)
        check_skip_all("the trials need f64, which the device lacks");
    if (argc >= first + 2 && !strcmp(argv[first], "--trials")) {
        trials = (int)strtol(argv[first + 1], NULL, 10);
        first += 2;
    }
    for (int p = 0; p < COUNT(parts); p++) {
        bool named = false;
        for (int i = first; i < argc; i++)
            named |= !strcmp(argv[i], parts[p].name);
        if (named || first == argc)
            parts[p].check();
        found += named;
        free_vectors();
    }
    CHECKF(found == argc - first, "an argument names no part of the test");
    return device_finish();
}
