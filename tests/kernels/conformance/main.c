/* The conformance suite: the core built-ins in every type and layout, against an independent
 * oracle, on any device. tests/kernels/catalog has the definitions of all the others. */
#include "suites.h"
#include "trial.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: conformance [OPTION]...\n"
    "  --device NAME   cpu (the default), opencl[:N], cuda[:N] or hip[:N]\n"
    "  --kernel A,B    only these built-ins\n"
    "  --type A,B      only these vector types, or signatures such as c32_r\n"
    "  --suite A,B     only these of: lengths alignments increments batches aliasing specials\n"
    "                  ranges large bits examples givens huge\n"
    "  --shard I/N     only every Nth signature, from the Ith; I runs from 1 to N\n"
    "  --quick         few, short vectors: for simulators and emulators\n"
    "  --all           every signature, not only the core: the default for a full CPU run\n"
    "  --list          print the signatures, and run nothing\n";

static const struct {
    const char *name;
    void (*check)(const struct signature *);
    bool needs_vectors;
} suites[] = {
    {"examples", check_examples, false},
    {"givens", check_givens, false},
    {"lengths", check_lengths, true},
    {"alignments", check_alignments, true},
    {"increments", check_increments, true},
    {"batches", check_batches, true},
    {"aliasing", check_aliasing, true},
    {"specials", check_specials, true},
    {"ranges", check_ranges, true},
    {"large", check_large, true},
    {"bits", check_bits, true},
    {"huge", check_huge, true},
};

bool quick;
static bool all, list_only;
static const char *device_name = "cpu", *kernels, *types, *chosen_suites, *shard_text = "1/1";
static int shard, shard_count, selected;

static _Noreturn void refuse(const char *cause, const char *text)
{
    fprintf(stderr, "conformance: %s '%s'\n%s", cause, text, usage);
    exit(2);
}

static void parse_options(int argc, char **argv)
{
    const struct {
        const char *name, **value;
        bool *flag;
    } options[] = {{"--device", &device_name, NULL},
                   {"--kernel", &kernels, NULL},
                   {"--type", &types, NULL},
                   {"--suite", &chosen_suites, NULL},
                   {"--shard", &shard_text, NULL},
                   {"--quick", NULL, &quick},
                   {"--all", NULL, &all},
                   {"--list", NULL, &list_only}};
    for (int i = 1; i < argc; i++) {
        int j = 0;
        while (j < COUNT(options) && strcmp(argv[i], options[j].name) != 0)
            j++;
        if (j == COUNT(options))
            refuse("unknown option", argv[i]);
        if (options[j].flag)
            *options[j].flag = true;
        else if (!(*options[j].value = argv[++i]))
            refuse("no value for", options[j].name);
    }
    char *end;
    shard = (int)strtol(shard_text, &end, 10);
    shard_count = *end == '/' ? (int)strtol(end + 1, &end, 10) : 0;
    if (*end || shard < 1 || shard > shard_count)
        refuse("no such shard as", shard_text);
}

static bool chosen(const char *list, const char *name)
{
    return !list || has_word(list, name);
}

/* A misspelt name would quietly leave its checks out. */
static void check_all_known(const char *list, int known)
{
    for (const char *c = list; c && *c; c++)
        known -= *c == ',';
    if (list && known != 1)
        refuse("an unknown or repeated name in", list);
}

static void check_names(void)
{
    int known_kernels = 0, known_suites = 0;
    for (int i = 0; i < KERNEL_COUNT; i++)
        known_kernels += chosen(kernels, catalog[i].name);
    for (int i = 0; i < COUNT(suites); i++)
        known_suites += chosen(chosen_suites, suites[i].name);
    check_all_known(kernels, known_kernels);
    check_all_known(chosen_suites, known_suites);
}

static void check_signature(const struct signature *sig)
{
    if (!(all || sig->is_core) || !chosen(kernels, sig->kernel->name) ||
        !(chosen(types, plait_type_name(sig->type)) || chosen(types, sig->name)) ||
        selected++ % shard_count != shard - 1)
        return;
    if (list_only) {
        printf("%s %s\n", sig->kernel->name, sig->name);
    } else if (scalar_precision(sig) == PLAIT_F64 && !device.info->has_f64) {
        check_skip("%s %s: the device has no f64", sig->kernel->name, sig->name);
    } else {
        for (int i = 0; i < COUNT(suites); i++)
            if (chosen(chosen_suites, suites[i].name) &&
                (!suites[i].needs_vectors || has_vectors(sig->kernel)))
                suites[i].check(sig);
    }
}

/* A touch of a guard page ends the program, so say which call it was. */
static void report_fault(int signal_number)
{
    CHECK_FAIL("signal %d in or after %s", signal_number, trial_description());
    raise(signal_number);
}

int main(int argc, char **argv)
{
    parse_options(argc, argv);
    check_names();
    all |= !quick && !strcmp(device_name, "cpu");
    if (list_only) {
        for_each_signature(check_signature);
        return 0;
    }
    device_open(device_name);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = report_fault, .sa_flags = SA_RESETHAND},
              NULL);
    if (!device.info->has_pointers && chosen(chosen_suites, "batches"))
        check_skip("pointer-array batches: the device has no pointers");
    if (!device.is_cpu && !device_matches_cpu())
        check_skip("comparison with the CPU: it has no fused multiply-add");
    for_each_signature(check_signature);
    arena_free();
    return device_finish();
}
