/* What the entries of libplait_neko share. Their vectors are cl_mem handles. */
#ifndef PLAIT_NEKO_H
#define PLAIT_NEKO_H

#include <plait/plait.h>

typedef PLAIT_NEKO_REAL real;
#define REAL_TYPE (sizeof(real) == 8 ? PLAIT_F64 : PLAIT_F32)

/* The host program defines it, and replaces it whenever it initialises its device again. */
extern void *glb_cmd_queue;

/* Runs a built-in on the queue, unless n < 1. Neko's calls have no status, so a failure ends the
 * program, as it does in Neko. */
void neko_run(const char *entry, void *queue, const char *kernel, int n, const plait_view *args,
              int count);

/* The same, with the arguments written out. */
#define RUN_ON(queue, kernel, n, ...)                                 \
    neko_run(__func__, queue, kernel, n, (plait_view[]){__VA_ARGS__}, \
             sizeof((plait_view[]){__VA_ARGS__}) / sizeof(plait_view))

/* A formula that is no built-in. It is compiled on its first use in each context. */
struct neko_formula {
    const char *text;
    const plait_kernel *kernel;
    unsigned long generation; /* of the context that `kernel` belongs to */
};

/* For an entry of several steps. Between these two it has the context of the queue to itself. */
plait_context *neko_enter(const char *entry, void *queue);
void neko_leave(const char *entry, plait_status status);

plait_status neko_run_formula(struct neko_formula *formula, const plait_view *args, int count);

void neko_wait(const char *entry, void *queue);
_Noreturn void neko_fail(const char *entry, const char *cause);

static inline plait_view buffer(void *memory, int n)
{
    return plait_vector(PLAIT_CL_MEM, REAL_TYPE, memory, n);
}

/* A list in `views`. Any gdim but 3 means two components. */
static inline plait_view field(plait_view views[3], void *u1, void *u2, void *u3, int gdim, int n)
{
    views[0] = buffer(u1, n);
    views[1] = buffer(u2, n);
    views[2] = buffer(u3, n);
    return plait_list(views, gdim == 3 ? 3 : 2);
}

#endif
