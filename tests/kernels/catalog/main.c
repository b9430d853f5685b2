/* Every built-in against a plain loop, on any device. */
#include "catalog.h"

#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: test_catalog [--device NAME] [--all | KERNEL...]\n"
    "       test_catalog --page FILE\n"
    "Where each type costs a compile, a kernel runs in one type unless --all is given.\n";

static const struct types all_types[] = {
    {PLAIT_C64, PLAIT_C64, false}, {PLAIT_F32, PLAIT_F32, false}, {PLAIT_C32, PLAIT_C64, false},
    {PLAIT_F64, PLAIT_F64, false}, {PLAIT_C32, PLAIT_C32, false}, {PLAIT_F32, PLAIT_F64, false},
    {PLAIT_C64, PLAIT_C64, true},  {PLAIT_C32, PLAIT_C32, true},  {PLAIT_C64, PLAIT_C32, false},
    {PLAIT_F64, PLAIT_F32, false}, {PLAIT_F16, PLAIT_F32, false}, {PLAIT_C16, PLAIT_C64, true}};

/* The first three have the same lists, and so cost no further compile. */
static const struct shape shapes[] = {{277, 9, 3, 1}, {0, 9, 3, 1},  {19, 9, 3, 3},
                                      {5, 0, 2, 1},   {5, 2, 0, 2},  {1, 1, 1, 1},
                                      {37, 4, 2, 1},  {35, 3, 9, 2}, {33, 6, 5, 1}};

/* Their scalars follow too many rules for one line, so ../conformance has their oracles. */
static const char *const left_to_conformance[] = {"rotg", "rotm", "rotmg"};

/* The first entry of a kernel, or NULL. */
static const struct entry *find_entry(const char *kernel)
{
    for (const struct entry *e = entries; e < entries + entry_count; e++)
        if (!strcmp(e->kernel, kernel))
            return e;
    return NULL;
}

static bool is_among(const char *name, const char *const *names, int count)
{
    while (count > 0 && strcmp(names[count - 1], name) != 0)
        count--;
    return count > 0;
}

static void check_each_builtin_has_an_entry(void)
{
    for (int i = 0; plait_builtin(i); i++) {
        const char *name = plait_kernel_name(plait_builtin(i));
        CHECKF(find_entry(name) || is_among(name, left_to_conformance, COUNT(left_to_conformance)),
               "the built-in %s has no entry", name);
    }
}

static bool check_shapes(const struct entry *entry, struct types types, bool all)
{
    if (!device.info->has_f64 && (type_is_double(types.common) || type_is_double(types.own)))
        return false;
    int count = all && strstr(entry->arguments, "k]") ? COUNT(shapes) : 3;
    for (int s = 0; s < count; s++)
        if (!check_entry(entry, types, shapes[s]))
            return false;
    return true;
}

/* The cases of a kernel start from one type, and so mostly share a compile. */
static void check_types(const struct entry *entry, bool all)
{
    int first = (int)(find_entry(entry->kernel) - entries), ran = 0;
    for (int t = 0; t < COUNT(all_types) && (all || !ran); t++)
        ran += check_shapes(entry, all_types[(first + t) % COUNT(all_types)], all);
    CHECKF(ran > 0, "%s %s ran in no type", entry->kernel, entry->variant);
}

int main(int argc, char **argv)
{
    if (argc == 3 && !strcmp(argv[1], "--page")) {
        device_open("cpu");
        check_page(argv[2]);
        return device_finish();
    }
    int first = argc > 2 && !strcmp(argv[1], "--device") ? 3 : 1;
    bool all = argc == first + 1 && !strcmp(argv[first], "--all");
    const char *const *chosen = (const char *const *)argv + first;
    int chosen_count = all ? 0 : argc - first;
    for (int i = 0; i < chosen_count; i++) {
        if (!find_entry(chosen[i])) {
            fprintf(stderr, "test_catalog: unknown argument '%s'\n%s", chosen[i], usage);
            return 2;
        }
    }
    device_open(first == 3 ? argv[2] : "cpu");
    check_each_builtin_has_an_entry();
    for (const struct entry *e = entries; e < entries + entry_count; e++)
        if (chosen_count == 0 || is_among(e->kernel, chosen, chosen_count))
            check_types(e, all || device.is_cpu);
    return device_finish();
}
