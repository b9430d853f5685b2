/* The CPU that the library runs on. */
#ifndef PLAIT_CPU_MACHINE_H
#define PLAIT_CPU_MACHINE_H

#include "codegen/cpu/schedule.h"

/* Set when the library loads. */
extern __attribute__((visibility("hidden"))) enum pl_isa pl_isa;

/* CPUs that share their default tuning. */
enum pl_family { PL_UNKNOWN_CPU, PL_ZEN_1_TO_3, PL_LATER_ZEN, PL_INTEL };

struct pl_machine {
    char name[64];
    char key[192]; /* the name, the model and the caches: saved tuning goes by it */
    enum pl_family family;
    int64_t cache_bytes[3]; /* as detected: 0 where unknown */
    int l3_count;           /* in the machine; at least 1 */
    bool has_memory_nodes;  /* more than one */
};

/* From CPUID's vendor, and its family and model with their extensions. */
enum pl_family pl_family_of(const char *vendor, unsigned family, unsigned model);
const char *pl_family_name(enum pl_family family);

const struct pl_machine *pl_machine(void);
const char *pl_isa_name(enum pl_isa isa);

#endif
