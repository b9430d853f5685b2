/* The contender's side: loading a library, checking it and timing it. */
#include "contender.h"

#include <dirent.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct job job;

/* A stopped team that wakes up on one CPU spins there for whole time slices, so each thread gets
 * its own. Libraries count the CPUs and start their threads in a first call, which must therefore
 * be made unpinned. The workers of a team have consecutive ids. */
static void pin_threads(bool pinned)
{
    static cpu_set_t allowed;
    static int cpus[CPU_SETSIZE], count;
    if (count == 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
            if (CPU_ISSET(cpu, &allowed))
                cpus[count++] = cpu;
    int threads = job.cell.threads, seen = 0;
    DIR *tasks = threads > 1 && threads <= count ? opendir("/proc/self/task") : NULL;
    if (!tasks)
        return;
    for (const struct dirent *task; (task = readdir(tasks));) {
        if (task->d_name[0] == '.')
            continue;
        cpu_set_t own;
        CPU_ZERO(&own);
        CPU_SET(cpus[seen == 0 ? 0 : 1 + (seen - 1) % (threads - 1)], &own);
        if (pinned || seen == 0)
            sched_setaffinity(atoi(task->d_name), sizeof own, pinned ? &own : &allowed);
        seen++;
    }
    closedir(tasks);
}

static enum outcome open_library(struct worker *worker, const struct mailbox *mail)
{
    static const struct library *const libraries[] = {
        &native_library, &cblas_library,   &stream_library, &clblast_library,
        &cublas_library, &rocblas_library, &copy_library};
    for (int i = 0; i < COUNT(libraries); i++) // NOLINT(bugprone-sizeof-expression)
        if (strcmp(libraries[i]->name, mail->library) == 0)
            worker->library = libraries[i];
    job.device = mail->device;
    if (!job.ctx && !succeeded(&job, plait_open(mail->device, &job.ctx)))
        return FAILED;
    return worker->library->open(&job, mail->name, mail->folder) ? DONE : FAILED;
}

static bool run(const struct worker *worker, int variant, int64_t calls)
{
    return worker->bound->run(&job, variant, calls) && succeeded(&job, plait_wait(job.ctx));
}

/* The most memory that the process has held, less the code that it has paged in. */
static double peak_bytes(void)
{
    FILE *file = fopen("/proc/self/status", "r");
    double bytes = file ? 0 : NAN, kilobytes;
    for (char line[256]; file && fgets(line, sizeof line, file);)
        bytes += sscanf(line, "VmHWM: %lf", &kilobytes) == 1     ? 1024 * kilobytes
                 : sscanf(line, "RssFile: %lf", &kilobytes) == 1 ? -1024 * kilobytes
                                                                 : 0;
    if (file)
        fclose(file);
    return bytes;
}

static const struct library *library_for(const struct worker *worker, enum role role)
{
    if (role == PEER || role == LIMIT)
        return worker->library;
    if (role == RIVAL && (groups[job.cell.group].compared & WITH_LOOP) == WITH_LOOP)
        return &plain_library;
    bool in_blas = groups[job.cell.group].through_blas && job.cell.op <= DOT_SELF;
    return in_blas ? worker->library : &native_library;
}

static enum outcome prepare(struct worker *worker, struct mailbox *mail)
{
    job.cell = mail->cell;
    const struct library *library = library_for(worker, mail->role);
    bool optional = mail->role == PEER || mail->role == LIMIT || mail->role == BASE;
    *worker = (struct worker){.library = worker->library, .bound = library};
    if (!place_operands(&job))
        return FAILED;
    fail(&job, "it lacks this routine");
    if (!(worker->variants = library->bind(&job)))
        return optional ? ABSENT : FAILED;

    bool computes = library != &stream_library && library != &copy_library;
    bool strict = mail->role != PEER && library != &plain_library;
    enum outcome outcome = DONE;
    pin_threads(false);
    for (int variant = 0; variant < worker->variants; variant++) {
        worker->best[variant] = INFINITY;
        /* The limit's last variant is the one that starts threads. */
        if (!computes && variant + 1 < worker->variants)
            continue;
        if (computes && !fill_operands(&job))
            return FAILED;
        double peak = job.cell.group == LINEAR ? peak_bytes() : NAN, start = now();
        if (!run(worker, variant, 1))
            return FAILED;
        mail->seconds = now() - start;
        mail->scratch = isnan(peak) ? NAN : fmax(0, peak_bytes() - peak);
        if (computes && !check_operands(&job, library->first_index, strict))
            outcome = WRONG;
    }
    pin_threads(true);
    return outcome;
}

static bool runs_workload(const struct worker *worker)
{
    return job.cell.op == BUILTIN && worker->bound == &native_library;
}

/* Times a variant for about one round. Its first round also finds how many calls fill one. */
static bool time_variant(struct worker *worker, int variant, bool is_first)
{
    double length = job.cell.threads ? 1e-3 : 4e-3, elapsed;
    int64_t *calls = &worker->calls[variant];
    /* Another contender has had the caches, and the threads are asleep. Even beyond cache a second
     * call finds some of its data in L3, which must not favour those with several variants. */
    bool is_warm = job.cell.beyond_cache && !is_first;
    if (!is_warm && job.cell.threads && !run(worker, variant, *calls / 8 + 1))
        return false;
    for (int64_t made = *calls ? *calls : 1;; made = *calls) {
        if (runs_workload(worker) && !worked(&job, refresh_workload(&job.workload, made)))
            return false;
        double start = now();
        if (!run(worker, variant, made))
            return false;
        elapsed = now() - start;
        *calls = (int64_t)ceil((double)made * fmin(length / elapsed, 64));
        if (elapsed >= length / 2) {
            worker->best[variant] = fmin(worker->best[variant], elapsed / (double)made);
            return true;
        }
    }
}

static double best_time(const struct worker *worker)
{
    double best = INFINITY;
    for (int variant = 0; variant < worker->variants; variant++)
        best = fmin(best, worker->best[variant]);
    return best;
}

static enum outcome time_round(struct worker *worker, struct mailbox *mail)
{
    /* Contenders in one process share the job, and may each have put its results elsewhere. */
    if (!job.cell.threads && !(place_operands(&job) && worker->bound->bind(&job)))
        return FAILED;
    double hopeless = worker->rounds++ < 2 ? INFINITY : 1.1 * best_time(worker);
    for (int variant = 0, timed = 0; variant < worker->variants; variant++)
        if (worker->best[variant] <= hopeless && !time_variant(worker, variant, timed++ == 0))
            return FAILED;
    mail->seconds = best_time(worker);
    if (runs_workload(worker) && job.cell.group != COMPILE && !check_operands(&job, 0, true))
        return FAILED;
    /* The copy moves two streams. At its bandwidth, the cell's own would take this long. */
    if (worker->bound == &copy_library)
        mail->seconds *= stream_count(&job.cell) / 2.0;
    return DONE;
}

void serve(struct worker *worker, struct mailbox *mail)
{
    mail->outcome = mail->request == OPEN      ? open_library(worker, mail)
                    : mail->request == PREPARE ? prepare(worker, mail)
                                               : time_round(worker, mail);
    memcpy(mail->message, job.message, MESSAGE);
}
