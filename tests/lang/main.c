/* The formula language, through plait_compile.
 * Usage: test_formula [--device NAME] [PART...]; with no part, all of them. */
#include "formula.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct number *room;

static struct number *make_room(int64_t length)
{
    free(room);
    return room = require_memory(length * sizeof *room);
}

plait_view put_pattern(plait_type type, int64_t length, int which, double scale)
{
    struct number *values = make_room(length);
    for (int64_t i = 0; i < length; i++)
        values[i].re = scale * pattern(which, i);
    return put_numbers(type, length, values);
}

const struct number *elements_of(plait_view vector)
{
    get_numbers(vector, make_room(vector.length));
    return room;
}

const plait_kernel *compile(const char *formula)
{
    const plait_kernel *kernel = NULL;
    require_ok(plait_compile(device.ctx, formula, NULL, &kernel));
    return kernel;
}

bool run_formula(const char *formula, const plait_view *args, int count)
{
    const plait_kernel *kernel = NULL;
    bool ran = plait_compile(device.ctx, formula, NULL, &kernel) == PLAIT_OK &&
               plait_run(device.ctx, kernel, args, count) == PLAIT_OK;
    CHECKF(ran, "%s\nin %.300s", plait_last_error(), formula);
    plait_kernel_free(kernel);
    return ran;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*check)(void);
    } parts[] = {{"text", check_text},
                 {"expressions", check_expressions},
                 {"kernels", check_kernels},
                 {"extremes", check_extremes},
                 {"functions", check_functions},
                 {"lists", check_lists},
                 {"indices", check_indices},
                 {"advice", check_advice},
                 {"definitions", check_definitions},
                 {"operators", check_operators},
                 {"folds", check_folds},
                 {"unit", check_unit_vectors},
                 {"recipes", check_recipes},
                 {"complex", check_complex},
                 {"copies", check_copies},
                 {"position", check_position}};
    int first = argc >= 3 && !strcmp(argv[1], "--device") ? 3 : 1, found = 0;
    device_open_from(first, argv);
    if (!device.info->has_f64)
        check_skip_all("the expected values need f64, which the device lacks");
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
    free(room);
    return device_finish();
}
