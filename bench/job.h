/* A job is a cell's operands in memory; a library is something that can run a job. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include "cell.h"
#include "workload.h"

enum { MAX_VARIANTS = 10 };

/* The constants of the operations. UNIT has modulus 1, and ALPHA and BETA are A/B and B/A. */
enum scalar { A, B, UNIT, ONE, ALPHA, MINUS_ALPHA, BETA, COSINE, SINE, SCALAR_COUNT };

/* Constants in the job's precision, as BLAS takes them by pointer. */
union constant {
    float f32[6];
    double f64[6];
};

struct job {
    plait_context *ctx;
    const char *device; /* as it was named to plait_open */
    struct cell cell;
    plait_view vectors[MAX_VECTORS]; /* the whole span of each, with increment 1 */
    plait_view results;
    void *pointers[2][BATCH_COUNT]; /* the members of a batch on the host */
    union constant constants[SCALAR_COUNT];
    union constant rotation;   /* rotm's h */
    plait_view resident;       /* the constants, in the context's memory */
    double weights[LONG_LIST]; /* maxpy's a, packed in the job's type */
    struct workload workload;  /* has the operands of BUILTIN */
    char message[MESSAGE];     /* why the last step failed */
};

struct library {
    const char *name;
    /* Loads the library from `folder` or the system, and leaves its description in the message. */
    bool (*open)(struct job *job, const char *name, const char *folder);
    /* Returns the number of ways in which it can run the job, or 0. The fastest one counts. */
    int (*bind)(struct job *job);
    /* Runs or queues the job `calls` times. */
    bool (*run)(struct job *job, int variant, int64_t calls);
    int first_index; /* what iamax calls the first element */
};

extern const struct library native_library, cblas_library, plain_library, stream_library;
extern const struct library clblast_library, cublas_library, rocblas_library, copy_library;

/* Each sets the job's message, and returns false, on failure. */
bool fail(struct job *job, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool succeeded(struct job *job, plait_status status);
/* Passes on the result of a function of the job's workload. */
bool worked(struct job *job, bool result);
/* Finds memory for the job's cell. It is kept for later cells, so one process has one job. */
bool place_operands(struct job *job);
bool fill_operands(struct job *job);
/* Compares the operands, after one call on filled ones, with plain loops in double precision. */
bool check_operands(struct job *job, int first_index, bool strict);

/* sites.c: the scales of a cell in fixed point, its vectors, and the check of it or of any sites.
 */
bool place_scales(struct job *job);
void fill_fixed(const struct job *job, int vector);
plait_view fixed_operand(const struct job *job, int vector);
bool check_sites(struct job *job, bool strict);

/* Copies between contiguous views, each on the host or the device. */
bool move(struct job *job, plait_view from, plait_view to);
/* A constant as a view of the context's memory. */
plait_view resident_scalar(const struct job *job, enum scalar which);
double complex scalar_value(plait_type type, enum scalar which);
double weight(int k);
/* What is filled in at `position` of a vector's span. It repeats after PERIOD elements. */
double complex filled_value(const struct cell *cell, int vector, int64_t position);
/* The element that is then made the largest for iamax, and the smallest for iamin. */
int64_t extreme_index(const struct cell *cell);

/* Loads a CPU library for cblas_library; and finds a symbol in it, or NULL. */
bool open_cblas(struct job *job, const char *name, const char *folder);
void *find_cblas(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The letter of a type in BLAS's names. */
static inline char blas_letter(plait_type type)
{
    return is_complex(type) ? "cz"[is_double(type)] : "sd"[is_double(type)];
}

/* A routine's name without its library's prefix and suffix: "dznrm2", "izamax", "csrot". */
const char *blas_name(enum op_id op, plait_type type);

#endif
