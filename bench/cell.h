/* What is measured: the operations, and the cells made of them. */
#ifndef BENCH_CELL_H
#define BENCH_CELL_H

#include "values.h"

enum { FIELD = 3, SHORT_LIST = 4, LONG_LIST = 16, BATCH_COUNT = 10000 };
enum { MAX_VECTORS = LONG_LIST + 1, MAX_CALLS = 5 };
enum { SPINOR = 24 }; /* real numbers in a site of a Wilson fermion */

#define INDEXED_KERNELS "gather,scatter,scatter_add,scatter_fill,gather_scatter,gather_scatter_add"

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
    DOT_SELF,
    AXPY_ZPBX,
    CG_UPDATE,
    MDOT,
    MDOT16,
    MAXPY16,
    FIELD_NEG,
    FIELD_MUL,
    FIELD_MUL_SCALE,
    FIELD_ADD_SCALED,
    FIELD_ADD_MUL,
    XYZ, /* particles under a force and gravity, with their kinetic energy */
    HEAVY_QUARK,
    STEP,          /* the tutorial's kernel: a norm beside stores */
    STEP_UNSCALED, /* the same with a root of a sum of squares, which can overflow */
    STENCIL,       /* seven points, with the dot product that CG needs */
    CG_STEP,       /* the vector work of one iteration; no library waits for the host */
    CG_STEP_HOST,  /* the same, but the peer brings its dot products to the host to divide them */
    OWN_LOOP,      /* a loop of the program's OpenMP team, and then dot and cg_update */
    /* Plain Level-1 calls, as solvers make them between their other work. */
    CG_CALLS,
    BICGSTAB_CALLS,
    DIRECTION_CALLS, /* of BiCGStab */
    STAGE_CALLS,     /* of a Runge-Kutta method */
    NORM_CALLS,
    UNRELATED_CALLS, /* which save no stream by joining */
    BUILTIN          /* the kernel that the cell names, as a workload */
};

struct op {
    const char *name;
    /* A letter for each vector: read, written, updated, or a coefficient, which is read. */
    const char *access;
    int results;
    int peer_streams; /* of a peer's fewest calls, where it needs several */
    /* Plait's calls, each of a built-in or a formula. The letters of the arguments are those of
     * `argument` in native.c. */
    struct op_call {
        const char *kernel, *arguments;
    } calls[MAX_CALLS], by_hand[2]; /* the same work as one kernel, or nothing */
};

extern const struct op ops[BUILTIN + 1];

enum group {
    LEVEL1,
    VIEWS,
    NORM,
    INCREMENT,
    BATCH,
    BATCHED_AXPY,
    FUSED,
    BOUND_FUSED,
    OPENMP,
    GRID,
    LISTS,
    GEMV,
    CATALOG,
    INDEXED,
    RUNTIME,
    INTERPRETER,
    TUTORIAL,
    BOUND,
    FLAT, /* only as a rival */
    DEFERRED,
    BY_HAND, /* only as its rival */
    SEQUENCES,
    UNDEFERRED, /* only as its rival */
    COMPILE,
    REPRODUCIBLE,
    HALF,
    SITES,
    FIXED,
    LINEAR,
    SWEEP,
    SOLVER,
    GROUP_COUNT
};

/* What Plait is compared to on the CPU. The rival is rival_cell() of Plait itself, unless it is a
 * plain C loop. */
enum { WITH_PEERS = 1, WITH_RIVAL = 2, WITH_LIMIT = 4, WITH_LOOP = 8 | WITH_RIVAL };

struct group_facts {
    const char *name;
    int compared;
    bool through_blas; /* Plait is called through cblas_*, where that has the operation */
    bool binds;        /* or as a bound call */
};

extern const struct group_facts groups[GROUP_COUNT];

enum backend { CPU, OPENCL, GPU /* CUDA or HIP */ };

/* Plain data, as it is handed to other processes. */
struct cell {
    enum group group;
    enum op_id op;
    plait_type type;
    char name[64], size[12];
    int64_t n, inc;
    int64_t members, stride; /* 1 and 0 outside a batch */
    int64_t side;            /* of a cube of n points, inside one layer of ghost cells; or 0 */
    int footprint, traffic;  /* bytes for each element: in all vectors, and read and written */
    bool beyond_cache;
    bool pointers; /* a batch is given as an array of pointers */
    bool aligned;  /* to 64 bytes, else as by malloc */
    int threads;   /* 0 on a device */
};

/* Each is NULL, or a list of names with commas between. */
struct filters {
    const char *group, *op, *type, *size, *threads, *align;
};

/* Whether `name` is in the list. A NULL list holds everything. */
bool listed(const char *list, const char *name);

/* Returns the number of cells, those of one thread count together. The caller frees *cells. */
int list_cells(enum backend backend, const plait_info *device, const plait_info *cpu,
               const struct filters *filters, struct cell **cells);

struct cell rival_cell(struct cell cell);
/* These two count nothing for BUILTIN. */
int vector_count(const struct cell *cell);
int stream_count(const struct cell *cell);
/* The elements from a vector's first to its last, the gaps included. */
int64_t cell_span(const struct cell *cell);
/* The bytes that one call must read and write. */
double cell_traffic(const struct cell *cell);

#endif
