/* Measuring a cell in alternating rounds, and a process's time to its first result. */
#include "run.h"

#include <err.h>
#include <ftw.h>
#include <math.h>
#include <stdlib.h>

static void record(struct run *run, struct measurement *m, int i, enum outcome outcome)
{
    const struct contender *contender = &run->contenders[i];
    m->outcomes[i] = outcome;
    if (outcome == WRONG || outcome == FAILED)
        printf("! %s %s in %s: %s\n", contender->name, outcome == WRONG ? "is wrong" : "failed",
               cell_name(&m->cell), contender->mail->message);
}

static void derive(const struct run *run, struct measurement *m)
{
    m->fastest = -1;
    m->rival = m->limit = NAN;
    for (int i = 0; i < run->contender_count; i++) {
        enum role role = run->contenders[i].role;
        if ((role == PEER || role == BASE) && !isnan(m->seconds[i]) &&
            (m->fastest < 0 || m->seconds[i] < m->seconds[m->fastest]))
            m->fastest = i;
        if (role == RIVAL)
            m->rival = m->seconds[i];
        if (role == LIMIT)
            m->limit = m->seconds[i];
    }
    /* A wrong answer earns Plait no figure, while a peer's time counts regardless. */
    double plait = m->outcomes[0] == DONE ? m->seconds[0] : NAN, control = m->seconds[1];
    m->ratio = m->fastest < 0 ? NAN : m->seconds[m->fastest] / plait;
    m->of_limit = m->limit / plait;
    m->of_rival = m->rival / plait * (double)m->cell.n / (double)rival_cell(m->cell).n;
    m->noise = (plait > control ? plait / control : control / plait) - 1;
}

bool got_slower(const struct measurement *m)
{
    return 1 / m->ratio - 1 > fmax(0.03, 2 * m->noise);
}

/* Whether more rounds are wasted on a peer, as it will not turn out to be the fastest. */
static bool far_behind(const struct measurement *m, int peer)
{
    if (m->fastest < 0)
        return false;
    double seconds = m->seconds[peer], behind = seconds / m->seconds[m->fastest];
    return m->rounds >= 2 ? behind > 1.5 : behind > 8 && seconds > 0.1;
}

static void run_round(struct run *run, struct measurement *m)
{
    for (int turn = 0; turn < run->contender_count; turn++) {
        int i = (turn + m->rounds) % run->contender_count;
        struct contender *contender = &run->contenders[i];
        if (m->outcomes[i] != DONE && m->outcomes[i] != WRONG)
            continue;
        if (contender->role == PEER && far_behind(m, i))
            continue;
        if (ask(contender, ROUND) == FAILED)
            record(run, m, i, FAILED);
        m->seconds[i] = m->outcomes[i] == FAILED ? NAN : contender->mail->seconds;
    }
    m->rounds++;
    derive(run, m);
}

/* Plait disagrees with itself, or the noise could decide who wins. */
static bool doubtful(const struct run *run, const struct measurement *m)
{
    return m->noise > 0.05 || (run->comparing ? got_slower(m) : fabs(m->ratio - 1) < m->noise);
}

static bool takes_part(const struct run *run, const struct contender *contender,
                       const struct cell *cell)
{
    static const int needs[] = {[PEER] = WITH_PEERS, [RIVAL] = WITH_RIVAL, [LIMIT] = WITH_LIMIT};
    int need = needs[contender->role];
    /* Beside a device, a child is Plait's CPU back end, which is the limit beyond cache. */
    if (run->backend != CPU)
        return !contender->in_child || cell->beyond_cache;
    return (groups[cell->group].compared & need) == need;
}

void measure(struct run *run, const struct cell *cell, struct measurement *m)
{
    *m = (struct measurement){.cell = *cell, .fastest = -1};
    for (int i = 0; i < run->contender_count; i++) {
        struct contender *contender = &run->contenders[i];
        int threads = contender->in_child && !cell->threads ? run->cpu->units : cell->threads;
        m->seconds[i] = NAN;
        if (!contender->present || !takes_part(run, contender, cell))
            continue;
        /* A child that crashed costs only its own cell. Scratch memory shows in a new one only. */
        bool restart = !contender->child || (i == 0 && cell->group == LINEAR);
        if (contender->in_child && restart && !start_contender(contender, threads))
            continue;
        contender->mail->cell = contender->role == RIVAL ? rival_cell(*cell) : *cell;
        contender->mail->cell.threads = threads;
        record(run, m, i, ask(contender, PREPARE));
        /* On the CPU nothing is compiled, so the checked call shows a very slow peer at once. */
        if (run->backend == CPU && (m->outcomes[i] == DONE || m->outcomes[i] == WRONG))
            m->seconds[i] = contender->mail->seconds;
    }
    m->scratch = m->outcomes[0] == DONE ? run->contenders->mail->scratch : NAN;
    derive(run, m);
    int rounds = cell->beyond_cache && run->backend == CPU && run->rounds > 1 ? run->rounds / 2
                                                                              : run->rounds;
    for (int attempt = 0; attempt == 0 || (attempt < 3 && doubtful(run, m)); attempt++)
        for (int i = 0; i < rounds; i++)
            run_round(run, m);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

bool measure_first_result(struct run *run)
{
    char folder[PATH_MAX], path[PATH_MAX + 16];
    snprintf(folder, sizeof folder, "%s/plait-bench-XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp(folder))
        err(1, "%s", folder);
    setenv("XDG_CACHE_HOME", folder, 1);
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    bool ok = true;
    for (int warm = 0; warm < 2 && ok; warm++) {
        /* PoCL's own cache is empty for both, so that only Plait's can help the second. */
        snprintf(path, sizeof path, "%s/pocl-%d", folder, warm);
        setenv("POCL_CACHE_DIR", path, 1);
        struct contender process = {.name = "plait",
                                    .role = PLAIT,
                                    .library = &native_library,
                                    .device = run->device,
                                    .in_child = true};
        double start = now();
        if ((ok = start_contender(&process, 1))) {
            process.mail->cell =
                (struct cell){.op = DOT, .type = PLAIT_F32, .n = 4096, .inc = 1, .members = 1};
            ok = ask(&process, PREPARE) == DONE;
        }
        if (ok)
            run->first_result[warm] = now() - start;
        else
            printf("! plait failed to reach a first result: %s\n", process.mail->message);
        stop_contender(&process);
    }
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return ok;
}
