/* An IR made ready for the interpreter, as interpreter.c sets it up and pass.isa.c runs it. */
#ifndef PLAIT_CPU_INTERP_PREPARED_H
#define PLAIT_CPU_INTERP_PREPARED_H

#include "codegen/cpu/schedule.h"
#include "cpu/interp/code.h"
#include "cpu/interp/script.h"
#include "cpu/program.h"

#include <pthread.h>

/* A work space up to this size lies on the stack. */
enum { PL_STACK_SPACE = 26 << 10 };

struct pl_interpreter {
    struct pl_loops loops;
    const struct pl_ir *ir;
    struct pl_schedule schedule;
    struct pl_code code;
    struct pl_script skip, prologue;
    int16_t *splats; /* their numbers in the prologue */
    struct pl_epilogue {
        struct pl_script script;
        int16_t results[PL_MAX_SLOTS];
    } epilogues[2];             /* for any states, and for PL_PLAIN_NORMS */
    uint64_t indexed;           /* a bit for each such vector */
    int chunk_bytes;            /* of a temporary, and of a vector's buffer */
    bool takes_whole_registers; /* as every instruction with a result does */
    bool tries_squares;         /* it has a norm that is not binned */
    struct pl_far_chunks far;
    uint8_t sizes[PL_MAX_SLOTS]; /* of each vector's elements */

    /* Offsets in the work space. It starts with a script's values, and later the accumulators. */
    struct {
        size_t splats, temporaries, buffers, size;
    } space;
    /* A larger one comes from a list, so that a warm call allocates nothing. */
    pthread_mutex_t lock;
    void *spare_spaces;
};

/* What pass.isa.c provides for each ISA. */
struct pl_interpreter_isa {
    int register_bytes;
    bool has_fma;
    pl_loop *contiguous, *strided;
};

/* `room` if that is large enough, or else a work space that is to be given back. */
char *pl_borrow_space(const struct pl_interpreter *interpreter, char room[PL_STACK_SPACE]);
void pl_return_space(const struct pl_interpreter *interpreter, char *space);

#endif
