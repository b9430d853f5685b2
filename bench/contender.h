/* A contender is one library being timed, in a child process or in this one. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include "job.h"

#include <limits.h>
#include <sys/types.h>

enum role {
    PLAIT,
    CONTROL, /* Plait again: what sets the two apart is noise */
    BASE,    /* another build of Plait, which takes the place of the peers */
    PEER,
    RIVAL, /* depends on the group: see cell.h */
    LIMIT
};

enum request {
    OPEN,    /* load the library */
    PREPARE, /* set up the cell, run it once and check it */
    ROUND    /* time it for a few milliseconds */
};

enum outcome { ABSENT, DONE, WRONG, FAILED };

/* All that passes between the benchmark and a contender. A child shares it. */
struct mailbox {
    char name[16], library[16], device[32], folder[PATH_MAX];
    enum role role;
    enum request request;
    struct cell cell;
    enum outcome outcome;
    double seconds; /* for one call: the checked one, then that of the best round so far */
    double scratch; /* the bytes by which the checked call raised the process's peak memory */
    char message[MESSAGE];
};

/* Serves the mailbox's request. The process has one job, which `worker`s take turns with. */
struct worker {
    const struct library *library, *bound;
    int variants, rounds;
    int64_t calls[MAX_VARIANTS];
    double best[MAX_VARIANTS];
};

void serve(struct worker *worker, struct mailbox *mail);

struct contender {
    const char *name;
    enum role role;
    const struct library *library;
    const char *device;
    bool in_child;

    char folder[PATH_MAX]; /* where its lib/ is */
    char description[MESSAGE];
    bool present;
    struct mailbox *mail;
    struct worker worker;
    pid_t child;
};

/* Loads the library for `threads` threads, or sets the description to why that fails. */
bool start_contender(struct contender *contender, int threads);
/* Makes a request, and leaves the answer in the mailbox. */
enum outcome ask(struct contender *contender, enum request request);
void stop_contender(struct contender *contender);

/* The whole life of a child, whose mailbox is the file `descriptor`. */
int child_main(int descriptor);

#endif
