/* What is measured: the operations, and the cells made of them. */
#ifndef BENCH_CELL_H
#define BENCH_CELL_H

#include <plait/plait.h>
#include <stdbool.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { MAX_VECTORS = 7, MAX_CALLS = 3, FIELD = 3, MDOT_COUNT = 4, BATCH_COUNT = 10000 };

enum op_id {
    COPY,
    SWAP,
    SCAL,
    AXPY,
    AXPBY,
    DOT,
    NRM2,
    ASUM,
    IAMAX,
    IAMIN,
    ROT,
    ROTM,
    AXPY_ZPBX,
    CG_UPDATE,
    MDOT,
    FIELD_NEG,
    FIELD_MUL,
    FIELD_MUL_SCALE,
    FIELD_ADD_SCALED,
    FIELD_ADD_MUL,
    CG_STEP,      /* the vector work of one iteration; no library waits for the host */
    CG_STEP_HOST, /* the same, but the peer brings its dot products to the host to divide them */
    OP_COUNT
};

struct op {
    const char *name;
    /* A letter for each vector: read, written, updated, or a coefficient, which is read. */
    const char *access;
    int results;
    /* Plait's calls. The letters of the arguments are those of `argument` in native.c. */
    struct {
        const char *kernel, *arguments;
    } calls[MAX_CALLS];
};

extern const struct op ops[OP_COUNT];

enum group { LEVEL1, FUSED, BATCH, INCREMENT, HALF, SOLVER, GROUP_COUNT };
enum backend { CPU, OPENCL, CUDA };

extern const char *const group_names[GROUP_COUNT];

/* Plain data, as it is handed to other processes. */
struct cell {
    enum group group;
    enum op_id op;
    plait_type type;
    char size[12];
    int64_t n, inc;
    int64_t members, stride; /* 1 and 0 outside a batch */
    bool pointers;           /* a batch is given as an array of pointers */
    bool aligned;            /* to 64 bytes, else as by malloc */
    int threads;             /* 0 on a device */
};

/* Each is NULL, or a list of names with commas between. */
struct filters {
    const char *group, *op, *type, *size, *threads, *align;
};

/* Returns the number of cells, those of one thread count together. The caller frees *cells. */
int list_cells(enum backend backend, const plait_info *device, const plait_info *cpu,
               const struct filters *filters, struct cell **cells);

bool is_complex(plait_type type);
bool is_double(plait_type type);
int vector_count(const struct cell *cell);
int stream_count(const struct cell *cell);
bool beyond_cache(const struct cell *cell);
/* The elements from a vector's first to its last, the gaps included. */
int64_t cell_span(const struct cell *cell);
/* The bytes that one call must read and write. */
double cell_traffic(const struct cell *cell);

#endif
