/* Under $OMP_PROC_BIND or $OMP_PLACES, OpenMP pins any thread that loads it or opens a team. A
 * program that has OpenMP only through Plait has not asked for that, so it is undone. */
#ifndef PLAIT_CPU_AFFINITY_H
#define PLAIT_CPU_AFFINITY_H

/* The CPUs that a thread may run on. It is as large as the kernel's can be. */
struct pl_affinity {
    long bytes; /* not positive if they are not known */
    unsigned long cpus[8192 / 8 / sizeof(long)];
};

/* These two go around a use of OpenMP that may pin the calling thread. */
void pl_note_affinity(struct pl_affinity *affinity);
void pl_restore_affinity(const struct pl_affinity *affinity);

#endif
