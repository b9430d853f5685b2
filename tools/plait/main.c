/* The command line: its usage, its options and its subjects. docs/reference/cli.md is the manual.
 */
#include "cli.h"

#include "core/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int usage(FILE *stream)
{
    fprintf(
        stream,
        "usage: plait info\n"
        "       plait check FILE...\n"
        "       plait explain NAME|FILE [--signature S] [--target c|opencl|cuda|hip]\n"
        "                               [--ir | --schedule | --element | --source]\n"
        "       plait bench NAME|FILE [--type T | --signature S] [--device D]\n"
        "                             [--size N,...] [--k K]\n"
        "       plait tune [--check]\n\n"
        "  --signature  f64 (the default), f32, bf16, c64, c64_r (real scalars), f32_f64\n"
        "               (results in f64), f64_with_f32 (`any` vectors in f32),\n"
        "               f64_k3 or f64_k2_j4 (the members of the lists in a pass), ...\n"
        "  --ir         print only the IR\n"
        "  --schedule   print only the tuning choices for the target, and a GPU's fallbacks\n"
        "  --source     print only the generated source\n"
        "  --element    print only the per-element functions\n"
        "  --type       f64 (the default), f32, f16, bf16, c64, c32, c16 or cbf16\n"
        "  --device     cpu, opencl[:N], cuda[:N] or hip[:N]; by default $PLAIT_DEVICE, or cpu\n"
        "  --size       lengths, or working sets: 64k, 8m, l1, l2, mem (default l1,l2,8m,mem)\n"
        "  --k          the members of each list (default 4)\n"
        "  --check      compare the tuning in use with every fixed schedule, and save nothing\n"
        "\nbuilt-ins:");
    for (int i = 0, column = 0; plait_builtin(i); i++) {
        const char *name = plait_kernel_name(plait_builtin(i));
        if (i == 0 || column + strlen(name) > 86)
            column = fprintf(stream, "\n ");
        column += fprintf(stream, " %s", name);
    }
    fprintf(stream, "\n");
    return stream == stdout ? 0 : 2;
}

bool read_options(char **args, const struct option *options, const char **operand)
{
    for (*operand = NULL; *args; args++) {
        const struct option *option = options;
        while (option->name && strcmp(option->name, *args) != 0)
            option++;
        if (option->flag)
            *option->flag = true;
        else if (option->value && args[1])
            *option->value = *++args;
        else if (**args != '-' && !*operand)
            *operand = *args;
        else
            return false;
    }
    return *operand != NULL;
}

bool open_subject(const char *name, struct subject *subject)
{
    *subject = (struct subject){0};
    if (plait_find_kernel(name, &subject->builtin) == PLAIT_OK) {
        const char *text = plait_kernel_formula(subject->builtin);
        subject->source = (struct pl_source){subject->builtin->file, text, strlen(text)};
    } else if (!read_source(name, &subject->source)) {
        fprintf(stderr, "plait: '%s' is neither a built-in nor a formula file; see plait --help\n",
                name);
        return false;
    }
    subject->formulas = read_formulas(subject->source);
    return subject->formulas != NULL;
}

void close_subject(struct subject *subject)
{
    pl_formula_free(subject->formulas);
    if (!subject->builtin)
        free((void *)subject->source.text);
}

bool reported(plait_status status)
{
    if (status != PLAIT_OK)
        fprintf(stderr, "plait: %s\n", plait_last_error());
    return status == PLAIT_OK;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*run)(char **args);
    } commands[] = {{"info", info_command},
                    {"check", check_command},
                    {"explain", explain_command},
                    {"bench", bench_command},
                    {"tune", tune_command}};
    if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0))
        return usage(stdout);
    setvbuf(stdout, NULL, _IOLBF, 0);
    int status = BAD_USAGE;
    for (size_t i = 0; argc > 1 && i < sizeof commands / sizeof *commands; i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            status = commands[i].run(argv + 2);
    return status == BAD_USAGE ? usage(stderr) : status;
}
