/* The CPU that the library runs on. */
#ifndef PLAIT_CPU_MACHINE_H
#define PLAIT_CPU_MACHINE_H

#include "codegen/cpu/schedule.h"

/* Set when the library loads. */
extern __attribute__((visibility("hidden"))) enum pl_isa pl_isa;

struct pl_machine {
    char name[128];
    int64_t cache_bytes[3]; /* as detected: 0 where unknown */
    struct pl_thresholds thresholds;
};

const struct pl_machine *pl_machine(void);
const char *pl_isa_name(enum pl_isa isa);

#endif
