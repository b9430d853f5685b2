/* A file is used whole or not at all. Later releases must go on reading version 1, so its names,
 * and the key in cpu/machine.c, stay as they are. */
#include "cpu/tuning_file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { VERSION = 1, MOST_BYTES = 16384 };

const char *const pl_choice_names[PL_CHOICES] = {
    "team_with_stores", "team_without_stores", "distant_updates", "distant_reductions",
    "prefetch_updates", "prefetch_reductions", "streaming_stores"};

static struct pl_tuning_file file;

struct reader {
    char *rest;
    int number;        /* of the line */
    const char *name;  /* its first word, or "" at the end */
    const char *value; /* and what follows */
};

/* Goes to the next line that has more than blanks and a comment. */
static void advance(struct reader *r)
{
    static const char blanks[] = " \t\r";
    r->name = r->value = "";
    while (r->rest && !*r->name) {
        char *line = strsep(&r->rest, "\n");
        size_t length = strcspn(line, "#");
        while (length > 0 && strchr(blanks, line[length - 1]))
            length--;
        line[length] = '\0';
        line += strspn(line, blanks);
        r->number++;
        r->name = strsep(&line, blanks);
        r->value = line ? line + strspn(line, blanks) : "";
    }
}

/* The line's whole number, if it has this name; else -1. */
static double number_of(const struct reader *r, const char *name)
{
    const size_t digits = strspn(r->value, "0123456789");
    if (strcmp(r->name, name) != 0 || digits < 1 || digits > 12 || r->value[digits])
        return -1;
    return (double)strtoll(r->value, NULL, 10);
}

static bool read_row(struct reader *r, struct pl_saved_tuning *saved)
{
    const double threads = number_of(r, "threads");
    struct pl_tuning tuning;
    if (threads < 1 || threads > INT_MAX || pl_find_tuning(saved, (int)threads) < saved->count ||
        saved->count == sizeof saved->rows / sizeof *saved->rows)
        return false;
    for (int choice = 0; choice < PL_CHOICES; choice++) {
        advance(r);
        const bool never = !strcmp(r->name, pl_choice_names[choice]) && !strcmp(r->value, "never");
        tuning.from[choice] = never ? INFINITY : 1024 * number_of(r, pl_choice_names[choice]);
        if (tuning.from[choice] < 0)
            return false;
    }
    saved->rows[saved->count].threads = (int)threads;
    saved->rows[saved->count++].tuning = tuning;
    return true;
}

static struct pl_word parse(char *text, struct pl_saved_tuning *saved)
{
    struct reader r = {.rest = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0)};
    advance(&r);
    const double version = number_of(&r, "plait_tuning");
    if (version < 0)
        return pl_word("it does not start with 'plait_tuning %d'", VERSION);
    if (version != VERSION)
        return pl_word("it has version %.0f, and this Plait reads version %d", version, VERSION);
    advance(&r);
    bool good = strcmp(r.name, "cpu") == 0;
    if (good && strcmp(r.value, pl_machine()->key) != 0)
        return pl_word("it is for another CPU");
    while (good && (advance(&r), strcmp(r.name, "end") != 0))
        good = read_row(&r, saved);
    if (!good && !*r.name)
        return pl_word("it is cut short");
    if (good && !*r.value)
        advance(&r);
    return good && !*r.name ? (struct pl_word){""} : pl_word("line %d is damaged", r.number);
}

/* A home folder may serve several kinds of node, so each CPU has a file of its own. */
static const char *find_path(void)
{
    const char *named = secure_getenv("PLAIT_TUNING"), *xdg = secure_getenv("XDG_CONFIG_HOME");
    const char *root = xdg && *xdg == '/' ? xdg : secure_getenv("HOME"), *key = pl_machine()->key;
    int length;
    if (named && strcmp(named, "none") == 0)
        return "PLAIT_TUNING is none";
    if (named && *named)
        length = snprintf(file.path, sizeof file.path, "%s", named);
    else if (root && *root == '/')
        length = snprintf(file.path, sizeof file.path, "%s%s/plait/tuning-%016llx.txt", root,
                          root == xdg ? "" : "/.config",
                          (unsigned long long)pl_hash(PL_HASH_START, key, strlen(key)));
    else
        return "HOME is not set, or the program is set-user-ID";
    return length < (int)sizeof file.path ? NULL : "the path of the file is too long";
}

void pl_load_tuning(struct pl_saved_tuning *saved)
{
    static char text[MOST_BYTES + 2];
    const char *fault = find_path();
    if (fault) {
        file.path[0] = '\0';
        file.fault = pl_word("%s", fault);
        return;
    }
    const int callers_error = errno, fd = open(file.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const ssize_t size = fd < 0 ? -1 : pread(fd, text, MOST_BYTES + 1, 0);
    file.exists = size >= 0 || errno != ENOENT;
    if (size > MOST_BYTES)
        file.fault = pl_word("it is longer than %d bytes", MOST_BYTES);
    else if (size >= 0)
        file.fault =
            strlen(text) < (size_t)size ? pl_word("it is not UTF-8 text") : parse(text, saved);
    else if (file.exists)
        file.fault = pl_word("%s", strerror(errno));
    if (*file.fault.s)
        saved->count = 0;
    if (fd >= 0)
        close(fd);
    errno = callers_error;
}

const struct pl_tuning_file *pl_tuning_file(void)
{
    return &file;
}

void pl_print_tuning(struct pl_text *text, const struct pl_saved_tuning *saved)
{
    pl_put(text,
           "plait_tuning %d\ncpu %s\n# A call makes each choice from so many KiB of traffic.\n",
           VERSION, pl_machine()->key);
    for (int row = 0; row < saved->count; row++) {
        pl_put(text, "\nthreads %d\n", saved->rows[row].threads);
        for (int choice = 0; choice < PL_CHOICES; choice++) {
            const double from = saved->rows[row].tuning.from[choice];
            pl_put(text, "%s %s\n", pl_choice_names[choice],
                   isinf(from) ? "never" : pl_word("%.0f", from / 1024).s);
        }
    }
    pl_put(text, "\nend\n");
}
