/* Saved tuning, as text. docs/reference/tuning.md has the format. */
#ifndef PLAIT_CPU_TUNING_FILE_H
#define PLAIT_CPU_TUNING_FILE_H

#include "base/text.h"
#include "cpu/tuning_table.h"

#include <limits.h>

extern const char *const pl_choice_names[PL_CHOICES];

struct pl_tuning_file {
    char path[PATH_MAX]; /* empty if there is to be no file */
    bool exists;
    struct pl_word fault; /* why there is to be none, or why it is ignored; else empty */
};

/* Reads this CPU's file, once in a process. Without a good one `saved` is left empty. */
void pl_load_tuning(struct pl_saved_tuning *saved);

/* What that found. */
const struct pl_tuning_file *pl_tuning_file(void);

void pl_print_tuning(struct pl_text *text, const struct pl_saved_tuning *saved);

#endif
