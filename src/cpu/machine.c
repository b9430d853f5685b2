/* Finds the ISA, the caches and the sizes that follow from them. */
#include "cpu/machine.h"
#include "base/settings.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

enum pl_isa pl_isa = PL_BASELINE;

const char *pl_isa_name(enum pl_isa isa)
{
    static const char *const names[] = {"baseline", "neon", "avx2", "avx512"};
    return names[isa];
}

static bool has_isa(enum pl_isa isa)
{
#if defined(__x86_64__)
    /* One question for each flag that cmake/kernels.cmake and jit/compiler.c give the compiler,
     * and one for POPCNT, which comes with them. */
    unsigned eax, ebx, ecx = 0, edx;
    __builtin_cpu_init();
    if (isa == PL_AVX2) /* Clang has no name for F16C */
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               __builtin_cpu_supports("popcnt") && __get_cpuid(1, &eax, &ebx, &ecx, &edx) &&
               ecx & bit_F16C;
    if (isa == PL_AVX512)
        return has_isa(PL_AVX2) && __builtin_cpu_supports("bmi2") &&
               __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#else
    (void)isa;
#endif
    return true;
}

static bool can_run(enum pl_isa isa)
{
    static const char *const built[] = {"", PL_IF_NEON(""), PL_IF_AVX2(""), PL_IF_AVX512("")};
    return built[isa] && has_isa(isa);
}

__attribute__((constructor(101))) static void choose_isa(void)
{
    const char *wanted = getenv("PLAIT_ISA");
    bool known = false, found = false;
    for (enum pl_isa isa = PL_BASELINE; isa < PL_ISA_COUNT && !found; isa++) {
        bool named = wanted && strcmp(wanted, pl_isa_name(isa)) == 0;
        known |= named;
        if (can_run(isa)) {
            pl_isa = isa;
            found = named;
        }
    }
    if (known && !found)
        pl_complain(PLAIT_ERR_NO_DEVICE, "PLAIT_ISA", "which this CPU or this build lacks");
    else if (wanted && *wanted && !found)
        pl_complain(PLAIT_ERR_ARGUMENT, "PLAIT_ISA", "not avx512, avx2, neon or baseline");
}

static struct pl_machine machine = {.name = "CPU"};

static bool read_cache_file(int index, const char *file, char line[static 32])
{
    char path[96];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, file);
    FILE *stream = fopen(path, "re");
    if (!stream)
        return false;
    bool read = fgets(line, 32, stream) != NULL;
    fclose(stream);
    return read;
}

/* The kernel's figures come first: the C library's L3 can be that of a whole multi-chip package. */
static void find_caches(int64_t bytes[3])
{
#ifdef _SC_LEVEL1_DCACHE_SIZE
    const int names[] = {_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL2_CACHE_SIZE, _SC_LEVEL3_CACHE_SIZE};
    for (int level = 0; level < 3; level++)
        bytes[level] = sysconf(names[level]) > 0 ? sysconf(names[level]) : 0;
#endif
    char level[32], type[32], size[32];
    for (int index = 0; read_cache_file(index, "level", level); index++)
        if (*level >= '1' && *level <= '3' && read_cache_file(index, "type", type) &&
            *type != 'I' && read_cache_file(index, "size", size))
            bytes[*level - '1'] = strtoll(size, NULL, 10) * 1024;
}

static void find_name(void)
{
#if defined(__x86_64__)
    unsigned words[13] = {0};
    for (size_t i = 0; i < 3; i++)
        __get_cpuid(0x80000002 + (unsigned)i, &words[4 * i], &words[4 * i + 1], &words[4 * i + 2],
                    &words[4 * i + 3]);
    const char *name = (const char *)words + strspn((const char *)words, " ");
    int size = (int)strlen(name);
    while (size > 0 && name[size - 1] == ' ')
        size--;
    if (size > 0)
        snprintf(machine.name, sizeof machine.name, "%.*s", size, name);
#elif defined(__aarch64__)
    snprintf(machine.name, sizeof machine.name, "AArch64");
#endif
}

static void survey(void)
{
    find_name();
    find_caches(machine.cache_bytes);
    machine.thresholds = pl_choose_thresholds(machine.cache_bytes);
}

const struct pl_machine *pl_machine(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, survey);
    return &machine;
}
