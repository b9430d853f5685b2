/* The CPU that the library runs on. */
#ifndef PLAIT_CPU_MACHINE_H
#define PLAIT_CPU_MACHINE_H

#include <plait/plait.h>

#include <stdbool.h>

/* From worst to best. */
enum pl_isa { PL_BASELINE, PL_NEON, PL_AVX2, PL_AVX512, PL_ISA_COUNT };

/* Set when the library loads. */
extern __attribute__((visibility("hidden"))) enum pl_isa pl_isa;

/* An entry of a table by ISA, which is NULL where the build leaves the ISA out. */
#ifdef PL_BUILD_NEON
#define PL_IF_NEON(x) x
#else
#define PL_IF_NEON(x) NULL
#endif
#ifdef PL_BUILD_AVX2
#define PL_IF_AVX2(x) x
#else
#define PL_IF_AVX2(x) NULL
#endif
#ifdef PL_BUILD_AVX512
#define PL_IF_AVX512(x) x
#else
#define PL_IF_AVX512(x) NULL
#endif

/* Declares name_baseline, name_avx2, ... with the type of `like`; and makes a table of them. */
#define PL_DECLARE_ISAS(like, name) \
    extern __typeof__(like) name##_baseline, name##_neon, name##_avx2, name##_avx512
#define PL_EACH_ISA(name)                                                 \
    &name##_baseline, PL_IF_NEON(&name##_neon), PL_IF_AVX2(&name##_avx2), \
        PL_IF_AVX512(&name##_avx512)
#define PL_ISA_TABLE(name) \
    {                      \
        PL_EACH_ISA(name)  \
    }

struct pl_machine {
    char name[128];
    int64_t cache_bytes[3]; /* as detected: 0 where unknown */
    int64_t thread_bytes;   /* the least traffic that pays for a thread */
    int64_t strand_bytes;   /* the least that an update takes in strands */
    int64_t cached_bytes;   /* the most that the caches hold for a second pass */
};

const struct pl_machine *pl_machine(void);
const char *pl_isa_name(enum pl_isa isa);

#endif
