/* The loads and stores of a step's sites. */
#ifndef PLAIT_CODEGEN_CPU_SITES_H
#define PLAIT_CODEGEN_CPU_SITES_H

#include "codegen/cpu/printer.h"

enum { PL_MAX_SHUFFLE_ROUNDS = 2 };

/* For each vector of one step, a bit for each register that has been printed. */
struct pl_site_printer {
    const struct pl_c_printer *p;
    bool strided;
    struct pl_site_registers {
        uint64_t loaded[PL_MAX_SHUFFLE_ROUNDS + 1], stored[PL_MAX_SHUFFLE_ROUNDS + 1];
    } vectors[PL_MAX_SLOTS];
};

/* Starts the step. */
void pl_open_sites(const struct pl_site_printer *s);

/* Declares the value of a PL_LOAD of a component. */
void pl_emit_component(struct pl_site_printer *s, int number);

/* Stores what the PL_PUT nodes before `end` allow. Call it when all loads are done, and last with
 * the number of nodes. */
void pl_emit_site_stores(struct pl_site_printer *s, int end);

#endif
