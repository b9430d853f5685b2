/* The run-time compiler, where things go wrong. Each scenario must end in right results, name its
 * engine, and leave nothing behind. Usage: test_jit SCENARIO C_COMPILER */
#include "device.h"
#include "sandbox.h"

#include <plait/generated.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 10000, ENOUGH_CALLS = 100000 };

#define COMPILED "compiled at run time"
#define WAITS_FOR_GO "until [ -e \"$HERE/go\" ]; do sleep 0.05; done"

static const char formula[] = "kernel f(in x, out y) -> (r) { y = 3 * x; r = norm(y) }";
static double x[N], y[N], result;
static plait_context *ctx;
static plait_bound *call;

/* A new context knows nothing of earlier ones' loops. */
static void start(bool prepares)
{
    const plait_view args[] = {plait_f64(x, N), plait_f64(y, N), plait_f64(&result, 1)};
    const plait_kernel *kernel = NULL;
    plait_close(ctx);
    require_ok(plait_open("cpu", &ctx));
    require_ok(plait_compile(ctx, formula, NULL, &kernel));
    if (prepares)
        CHECK_OK(plait_prepare(ctx, kernel, args, COUNT(args)));
    require_ok(plait_bind(ctx, kernel, args, COUNT(args), &call));
}

static bool runs_right(void)
{
    y[N - 1] = result = 0;
    return plait_bound_run(call) == PLAIT_OK && y[N - 1] == 3 && result == 300;
}

static bool has_engine(const char *words)
{
    return strstr(plait_bound_engine(call), words);
}

static bool expect(const char *engine)
{
    return CHECK(runs_right()) &&
           CHECKF(has_engine(engine), "'%s' is not '%s'", plait_bound_engine(call), engine);
}

static bool prepare_and_expect(const char *engine)
{
    start(true);
    return expect(engine);
}

/* Nothing but calls moves a kernel on. */
static bool run_until(const char *engine)
{
    bool right = true;
    for (int i = 0; i < ENOUGH_CALLS && !has_engine(engine); i++)
        right &= runs_right();
    return CHECK(right) && expect(engine);
}

static void start_and_hold_the_compiler(void)
{
    compile_after(WAITS_FOR_GO);
    start(false);
    run_until("the compiler is at work");
    CHECK(comes_true("test -s runs"));
}

static void let_the_compiler_finish(void)
{
    CHECK(shell("touch go") && comes_true("test -e cache/plait/*.bin"));
}

static pid_t in_child(bool (*work)(void))
{
    pid_t child = fork();
    if (child == 0)
        _exit(!work());
    return child;
}

static void check_child(pid_t child)
{
    int status = -1;
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static bool gets_compiled_loops(void)
{
    return prepare_and_expect(COMPILED);
}

/* ---- Each scenario gives the number of entries that it leaves in the cache ---- */

static int missing(void)
{
    setenv("PLAIT_CC", "none", 1);
    prepare_and_expect("interpreter: PLAIT_CC is none");
    setenv("PLAIT_CC", "./cc; touch tmp/ran", 1);
    prepare_and_expect("which is no program");
    unsetenv("PLAIT_CC");
    const char *setting = getenv("PATH");
    char *path = strdup(setting ? setting : "/usr/bin:/bin");
    setenv("PATH", ".", 1); /* the working folder's cc is not the system's */
    prepare_and_expect("there is no cc");
    setenv("PATH", path, 1);
    free(path);
    setenv("PLAIT_CC", "./cc", 1);
    setenv("PLAIT_CACHE", "0", 1);
    prepare_and_expect("PLAIT_CACHE is 0");
    CHECK(compiler_runs() == 0);
    return 0;
}

static bool gets_no_library(void)
{
    return prepare_and_expect("cannot be loaded");
}

static int failing(void)
{
    compile_after("echo 'not a library' >loops.so; exit");
    check_child(in_child(gets_no_library));
    compile_after("touch \"$TMPDIR/litter\"; echo 'no licence' >&2; exit 1");
    prepare_and_expect("s: no licence");
    prepare_and_expect("failed on an earlier formula");
    CHECK(compiler_runs() == 2);
    return 0;
}

static int hanging(void)
{
    compile_after("sleep 600 & echo $! >>\"$HERE/runs\"; wait");
    prepare_and_expect("took over 1 s");
    return 0;
}

static int background(void)
{
    const int file = open("own_file", O_WRONLY | O_CREAT, 0600);
    setenv("LD_PRELOAD", "", 1);
    start(false);
    expect("has not run long enough");
    CHECK(shell("test ! -e cache/plait"));

    start_and_hold_the_compiler();
    CHECK(shell("grep -q ^REAL_CC= seen && ! grep -E '^(PLAIT_|LD_PRELOAD)|own_file' seen"));
    CHECK(shell("grep -q '^nice 1[0-9]' seen"));
    let_the_compiler_finish();
    run_until(COMPILED);

    /* The first call finds it on disk, and needs no compiler. */
    setenv("PLAIT_CC", "no such compiler", 1);
    start(false);
    expect(COMPILED);
    CHECK(compiler_runs() == 1 && close(file) == 0);
    return 1;
}

static int flat(void)
{
    static const plait_generated generated = {sizeof generated, "f.plait", formula, 1, 0, NULL};
    const plait_flat_operand operands[] = {
        {x, 1, PLAIT_F64}, {y, 1, PLAIT_F64}, {&result, 0, PLAIT_F64}};
    bool right = true;
    for (int i = 0; i < ENOUGH_CALLS / 2; i++)
        right &= plait_generated_flat(&generated, N, operands) == PLAIT_OK && result == 300;
    CHECK(right && compiler_runs() == 0 && shell("test ! -e cache/plait"));
    return 0;
}

static int damaged(void)
{
    const char *const harms[] = {
        "truncate -s 5000 cache/plait/*.bin",
        "printf xxxx | dd of=$(echo cache/plait/*.bin) bs=1 seek=4200 conv=notrunc status=none",
        /* As a machine that has crashed would leave it. */
        ("cd cache/plait && e=$(basename *.bin .bin) && : >$e.bin && mkdir partial-$e && "
         "touch partial-$e/loops.c && touch -d '5 minutes ago' partial-$e")};
    check_child(in_child(gets_compiled_loops));
    for (int i = 0; i < COUNT(harms); i++) {
        CHECK(shell(harms[i]));
        check_child(in_child(gets_compiled_loops));
        CHECK(compiler_runs() == 2 + i);
    }
    return 1;
}

static int foreign(void)
{
    check_child(in_child(gets_compiled_loops));
    CHECK(shell("chmod g+w cache/plait"));
    prepare_and_expect("others can write");
    CHECK(shell("chmod g-w cache/plait"));
    if (geteuid() == 0 && shell("chown 1 cache/plait"))
        prepare_and_expect("not the user's own");
    else
        check_skip("only root can give a folder to another user");
    CHECK(compiler_runs() == 1);
    return 1;
}

static int noexec(void)
{
    mount_cache(MS_NOEXEC, "");
    prepare_and_expect("mounted noexec");
    CHECK(compiler_runs() == 0);
    return 0;
}

static int full(void)
{
    mount_cache(0, "size=1m");
    CHECK(!shell("cat /dev/zero >cache/filler 2>/dev/null"));
    prepare_and_expect("the cache folder is full");
    /* It fills up under the compiler. */
    CHECK(shell("rm cache/filler"));
    compile_after("cat /dev/zero >filler");
    prepare_and_expect("the compiler failed");
    return 0;
}

static int crowd(void)
{
    pid_t children[8];
    for (int i = 0; i < COUNT(children); i++)
        children[i] = in_child(gets_compiled_loops);
    for (int i = 0; i < COUNT(children); i++)
        check_child(children[i]);
    CHECKF(compiler_runs() == 1, "%d processes compiled", compiler_runs());
    return 1;
}

static bool goes_on_to_compiled_loops(void)
{
    return expect("the compiler is at work") && shell("touch go") &&
           comes_true("test -e cache/plait/*.bin") && run_until(COMPILED);
}

static int forking(void)
{
    start_and_hold_the_compiler();
    check_child(in_child(goes_on_to_compiled_loops));
    run_until(COMPILED);
    CHECK(compiler_runs() == 1);
    return 1;
}

static bool ends_during_a_compile(void)
{
    start_and_hold_the_compiler();
    plait_close(ctx);
    exit(check_summary());
}

static int exiting(void)
{
    check_child(in_child(ends_during_a_compile));
    let_the_compiler_finish();
    prepare_and_expect(COMPILED);
    CHECK(compiler_runs() == 1);
    return 1;
}

static volatile sig_atomic_t signal_count;

static void count_signal(int number)
{
    signal_count += number == SIGCHLD;
}

static bool ignores_children(void)
{
    signal(SIGCHLD, SIG_IGN);
    return gets_compiled_loops();
}

static bool waits_for_own_children(void)
{
    signal(SIGCHLD, count_signal);
    const pid_t own = fork();
    if (own == 0)
        _exit(pause());
    return gets_compiled_loops() && CHECK(signal_count == 0 && waitpid(-1, NULL, WNOHANG) == 0) &&
           CHECK(kill(own, SIGKILL) == 0 && wait(NULL) == own) &&
           CHECK(wait(NULL) < 0 && errno == ECHILD && signal_count == 1);
}

static int signals(void)
{
    check_child(in_child(ignores_children));
    CHECK(shell("rm cache/plait/*.bin"));
    check_child(in_child(waits_for_own_children));
    CHECK(compiler_runs() == 2);
    return 1;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*run)(void);
    } scenarios[] = {{"missing", missing},       {"failing", failing}, {"hanging", hanging},
                     {"background", background}, {"flat", flat},       {"damaged", damaged},
                     {"foreign", foreign},       {"noexec", noexec},   {"full", full},
                     {"crowd", crowd},           {"fork", forking},    {"exit", exiting},
                     {"signals", signals}};
    for (int i = 0; i < N; i++)
        x[i] = 1;
    require_ok(plait_set_threads(1));
    for (int i = 0; argc == 3 && i < COUNT(scenarios); i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            enter_sandbox(argv[2]);
            leave_sandbox(scenarios[i].run());
        }
    }
    plait_close(ctx);
    return check_summary();
}
