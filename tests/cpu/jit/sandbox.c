#include "sandbox.h"
#include "device.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/plait test's $(folder) XXXXXX"; /* no shell may read this as code */
static bool is_mounted;

static void set_path(const char *variable, const char *name)
{
    char path[200];
    snprintf(path, sizeof path, "%s%s", folder, name);
    setenv(variable, path, 1);
}

static bool write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    return file && (fputs(text, file) >= 0) + (fclose(file) == 0) == 2;
}

bool shell(const char *commands)
{
    return system(commands) == 0; // NOLINT(cert-env33-c)
}

void enter_sandbox(const char *real_compiler)
{
    if (!mkdtemp(folder) || chdir(folder) != 0 || !shell("mkdir cache tmp && touch runs"))
        give_up("cannot make a working folder");
    setenv("REAL_CC", real_compiler, 1);
    set_path("HERE", "");
    set_path("XDG_CACHE_HOME", "/cache");
    set_path("TMPDIR", "/tmp");
    set_path("PLAIT_CC", "/cc");
    compile_after("");
}

void compile_after(const char *commands)
{
    char script[1000];
    snprintf(script, sizeof script,
             "#!/bin/sh\n"
             "{ env; ls -l /proc/$$/fd; echo nice $(nice); } >\"$HERE/seen\"\n"
             "echo $$ >>\"$HERE/runs\"\n"
             "%s\n"
             "exec \"$REAL_CC\" \"$@\"\n",
             commands);
    if (!write_text("cc", script) || chmod("cc", 0700) != 0)
        give_up("cannot write the compiler's script");
}

bool comes_true(const char *commands)
{
    for (int tries = 0; tries < 600; tries++, usleep(50000))
        if (shell(commands))
            return true;
    return false;
}

int compiler_runs(void)
{
    FILE *file = fopen("runs", "r");
    int lines = 0;
    for (int c; file && (c = fgetc(file)) != EOF;)
        lines += c == '\n';
    if (file)
        fclose(file);
    return lines;
}

static void remove_sandbox(void)
{
    if (is_mounted)
        umount("cache");
    CHECK(chdir("/") == 0 && shell("rm -rf \"$HERE\""));
}

static bool enter_namespace(void)
{
    char user[40], group[40];
    snprintf(user, sizeof user, "%1$d %1$d 1", (int)geteuid());
    snprintf(group, sizeof group, "%1$d %1$d 1", (int)getegid());
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && write_text("/proc/self/uid_map", user) &&
           write_text("/proc/self/setgroups", "deny") && write_text("/proc/self/gid_map", group);
}

void mount_cache(unsigned long flags, const char *options)
{
    is_mounted = enter_namespace() && mount("tmpfs", "cache", "tmpfs", flags, options) == 0;
    if (!is_mounted) {
        const char *cause = strerror(errno);
        remove_sandbox();
        check_skip_all("this system lets no process mount a file system of its own: %s", cause);
    }
}

void leave_sandbox(int entries)
{
    char only_entries[200];
    snprintf(only_entries, sizeof only_entries,
             "test \"$(find cache tmp -mindepth 1 ! -path cache/plait | sed 's/.*[.]bin$/+/' | "
             "tr -d '\\n')\" = '%.*s'",
             entries, "++++++++");
    if (!CHECK(comes_true(only_entries)))
        shell("find cache tmp");
    CHECK(comes_true("for p in $(cat runs); do ! grep -qs '^State:.[^Z]' /proc/$p/status || exit; "
                     "done"));
    remove_sandbox();
}
