/* The contender's side: loading a library, checking it and timing it. */
#include "contender.h"

#include <dirent.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static struct job job;

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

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
    static const struct library *const libraries[] = {&native_library, &cblas_library,
                                                      &stream_library, &clblast_library,
                                                      &cublas_library, &copy_library};
    for (int i = 0; i < COUNT(libraries); i++) // NOLINT(bugprone-sizeof-expression)
        if (strcmp(libraries[i]->name, mail->library) == 0)
            worker->library = libraries[i];
    if (!job.ctx && !succeeded(&job, plait_open(mail->device, &job.ctx)))
        return FAILED;
    return worker->library->open(&job, mail->name, mail->folder) ? DONE : FAILED;
}

static bool run(const struct worker *worker, int variant, int64_t calls)
{
    return worker->bound->run(&job, variant, calls) && succeeded(&job, plait_wait(job.ctx));
}

static enum outcome prepare(struct worker *worker, struct mailbox *mail)
{
    job.cell = mail->cell;
    /* Plait's drop-in has Level 1 alone. The rest goes through views. */
    bool plait = mail->role == PLAIT || mail->role == TWIN;
    bool in_blas = job.cell.group == LEVEL1 || job.cell.group == INCREMENT;
    const struct library *library = plait && !in_blas ? &native_library : worker->library;
    *worker = (struct worker){.library = worker->library, .bound = library};
    if (!place_operands(&job))
        return FAILED;
    if (!(worker->variants = library->bind(&job)))
        return plait && !fail(&job, "Plait lacks this routine") ? FAILED : ABSENT;

    bool computes = library != &stream_library && library != &copy_library;
    enum outcome outcome = DONE;
    pin_threads(false);
    for (int variant = 0; variant < worker->variants; variant++) {
        worker->best[variant] = INFINITY;
        /* The limit's last variant is the one that starts threads. */
        if (!computes && variant + 1 < worker->variants)
            continue;
        if (!fill_operands(&job))
            return FAILED;
        double start = now();
        if (!run(worker, variant, 1))
            return FAILED;
        mail->seconds = now() - start;
        if (computes && !check_operands(&job, library->first_index, mail->role != PEER))
            outcome = WRONG;
    }
    pin_threads(true);
    return outcome;
}

/* Times a variant for about one round. Its first round also finds how many calls fill one. */
static bool time_variant(struct worker *worker, int variant)
{
    double length = job.cell.threads ? 1e-3 : 4e-3, elapsed;
    int64_t *calls = &worker->calls[variant];
    /* Another contender has had the caches, and the threads are asleep. */
    if (!beyond_cache(&job.cell) && job.cell.threads && !run(worker, variant, *calls / 8 + 1))
        return false;
    for (int64_t made = *calls ? *calls : 1;; made = *calls) {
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
    for (int variant = 0; variant < worker->variants; variant++)
        if (worker->best[variant] <= hopeless && !time_variant(worker, variant))
            return FAILED;
    mail->seconds = best_time(worker);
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
