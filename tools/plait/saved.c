/* A file appears by rename, so a program that starts meanwhile reads the old one or the new. */
#include "saved.h"

#include "cpu/tuning.h"
#include "cpu/tuning_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int refuse(const char *path, const char *why)
{
    fprintf(stderr, "plait: the tuning cannot be saved%s%s: %s\n", *path ? " in " : "", path, why);
    return -1;
}

/* Makes the folder, and a file beside the one that it will replace. */
static int open_draft(const struct pl_tuning_file *file, char draft[static PATH_MAX + 8])
{
    struct stat facts;
    if (!*file->path || (stat(file->path, &facts) == 0 && !S_ISREG(facts.st_mode)))
        return refuse(file->path, *file->path ? "it is not a regular file" : file->fault.s);
    snprintf(draft, PATH_MAX + 8, "%s.XXXXXX", file->path);
    for (char *slash = draft; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        (void)mkdir(draft, 0777);
    }
    const int fd = mkstemp(draft);
    return fd >= 0 ? fd : refuse(file->path, strerror(errno));
}

/* A file that was ignored may be of use to someone, so it is kept. */
bool save_tuning(void)
{
    const struct pl_tuning_file *file = pl_tuning_file();
    char draft[PATH_MAX + 8], kept[PATH_MAX + 8];
    struct pl_text text = {0};
    const int fd = open_draft(file, draft);
    if (fd < 0)
        return false;
    pl_print_tuning(&text, pl_saved_tuning());
    snprintf(kept, sizeof kept, "%s.old", file->path);
    bool ok = !text.failed && fchmod(fd, 0644) == 0 && dprintf(fd, "%s", text.data) >= 0;
    ok = close(fd) == 0 && ok && (!*file->fault.s || rename(file->path, kept) == 0) &&
         rename(draft, file->path) == 0;
    free(text.data);
    if (!ok) {
        refuse(file->path, strerror(errno));
        unlink(draft);
    } else if (*file->fault.s) {
        printf("The file that was ignored is now %s\n", kept);
    }
    return ok && printf("Saved in %s\n", file->path) > 0;
}

bool can_save_tuning(void)
{
    const struct pl_tuning_file *file = pl_tuning_file();
    char draft[PATH_MAX + 8];
    const int fd = open_draft(file, draft);
    return fd >= 0 && close(fd) == 0 && unlink(draft) == 0;
}

void print_tuning(const char *indent, int threads)
{
    const struct pl_saved_tuning *saved = pl_saved_tuning();
    const struct pl_tuning_file *file = pl_tuning_file();
    if (pl_find_tuning(saved, threads) < saved->count) {
        printf("%stuning: saved in %s\n", indent, file->path);
        return;
    }
    printf("%stuning: the defaults for %s", indent, pl_family_name(pl_machine()->family));
    if (*file->fault.s)
        printf(" (%s%s%s)\n", file->path, *file->path ? " is ignored: " : "", file->fault.s);
    else if (file->exists)
        printf(" (%s has no table for %d thread%s)\n", file->path, threads, threads > 1 ? "s" : "");
    else
        printf("; `plait tune` measures this machine\n");
}
