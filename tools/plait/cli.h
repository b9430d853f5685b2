/* The command line: a file for each subcommand, and what they share. */
#ifndef PLAIT_TOOLS_PLAIT_CLI_H
#define PLAIT_TOOLS_PLAIT_CLI_H

#include "../plaitc/files.h"

#include <plait/plait.h>

/* Each takes the arguments after its name, and returns the exit status or BAD_USAGE. */
enum { BAD_USAGE = -1 };
int info_command(char **args);
int explain_command(char **args);
int check_command(char **args);
int bench_command(char **args);
int tune_command(char **args);

/* An option has a value or is a flag. A list of them ends with one that has no name. */
struct option {
    const char *name, **value;
    bool *flag;
};

/* False unless the arguments are such options and one operand. */
bool read_options(char **args, const struct option *options, const char **operand);

/* A built-in, or the kernels of a formula file. */
struct subject {
    const plait_kernel *builtin;
    struct pl_source source;
    struct pl_formula *formulas;
};

/* Says on stderr why it fails. Close the subject either way. */
bool open_subject(const char *name, struct subject *subject);
void close_subject(struct subject *subject);

/* Whether the status is PLAIT_OK. If not, the last error goes to stderr. */
bool reported(plait_status status);

/* Compiles one kernel of a source, or says on stderr why it cannot. */
bool compile_formula(plait_context *ctx, const struct pl_formula *formula,
                     const plait_kernel **kernel);
/* PLAIT_F64; or PLAIT_C64 for a kernel that refuses real vectors. */
plait_type usual_type(const plait_kernel *kernel);
/* Prints a line with the kernel's streams and flops, for lists of `k`; or says why it cannot. */
bool print_cost(const struct pl_formula *formula, const plait_kernel *kernel, plait_type type,
                int k);

enum { USUAL_K = 4 };

#endif
