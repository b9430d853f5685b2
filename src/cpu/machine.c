/* Finds the ISA, the model of the CPU, its caches and its memory nodes. */
#include "cpu/machine.h"
#include "base/settings.h"
#include "base/text.h"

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

static struct pl_machine machine = {.name = "CPU", .l3_count = 1};

/* The first line of a file about CPU 0, without its end; empty if there is none. */
static struct pl_word read_line(const char *file)
{
    struct pl_word line = pl_word("/sys/devices/system/cpu/cpu0/%s", file);
    FILE *stream = fopen(line.s, "re");
    if (!stream || !fgets(line.s, sizeof line.s, stream))
        line.s[0] = '\0';
    if (stream)
        fclose(stream);
    line.s[strcspn(line.s, "\n")] = '\0';
    return line;
}

static struct pl_word read_cache_file(int index, const char *file)
{
    return read_line(pl_word("cache/index%d/%s", index, file).s);
}

/* The CPUs in a list such as "0-7,64-71". */
static long count_cpus(char *list)
{
    long count = 0;
    for (char *at = list; *at; at += *at != '\0') {
        const long first = strtol(at, &at, 10);
        count += (*at == '-' ? strtol(at + 1, &at, 10) - first : 0) + 1;
    }
    return count;
}

/* The kernel's figures come first: the C library's L3 can be that of a whole multi-chip package. */
static void find_caches(void)
{
    int64_t *bytes = machine.cache_bytes;
#ifdef _SC_LEVEL1_DCACHE_SIZE
    const int names[] = {_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL2_CACHE_SIZE, _SC_LEVEL3_CACHE_SIZE};
    for (int level = 0; level < 3; level++)
        bytes[level] = sysconf(names[level]) > 0 ? sysconf(names[level]) : 0;
#endif
    for (int index = 0, level; (level = atoi(read_cache_file(index, "level").s)) > 0; index++) {
        const int64_t size = strtoll(read_cache_file(index, "size").s, NULL, 10) * 1024;
        if (level <= 3 && size > 0 && read_cache_file(index, "type").s[0] != 'I')
            bytes[level - 1] = size;
        const long sharers =
            level == 3 ? count_cpus(read_cache_file(index, "shared_cpu_list").s) : 0;
        if (sharers > 0 && sharers < sysconf(_SC_NPROCESSORS_ONLN))
            machine.l3_count = (int)(sysconf(_SC_NPROCESSORS_ONLN) / sharers);
    }
}

enum pl_family pl_family_of(const char *vendor, unsigned family, unsigned model)
{
    /* Family 19h holds Zen 3, and Zen 4 too. */
    const bool is_zen_3 = family == 0x19 && (model < 0x10 || (model >= 0x20 && model < 0x60));
    if (strcmp(vendor, "AuthenticAMD") == 0 && family >= 0x17)
        return family == 0x17 || is_zen_3 ? PL_ZEN_1_TO_3 : PL_LATER_ZEN;
    return strcmp(vendor, "GenuineIntel") == 0 ? PL_INTEL : PL_UNKNOWN_CPU;
}

const char *pl_family_name(enum pl_family family)
{
    static const char *const names[] = {"an unknown CPU", "AMD Zen 1 to 3", "AMD Zen 4 and later",
                                        "Intel"};
    return names[family];
}

/* Sets the family, and gives the model as text. */
static struct pl_word find_model(void)
{
#if defined(__x86_64__)
    unsigned vendor[4] = {0}, id = 0, unused;
    __get_cpuid(0, &unused, &vendor[0], &vendor[2], &vendor[1]);
    __get_cpuid(1, &id, &unused, &unused, &unused);
    const unsigned family = (id >> 8 & 0xF) + (id >> 20 & 0xFF);
    const unsigned model = (id >> 4 & 0xF) | (id >> 12 & 0xF0);
    machine.family = pl_family_of((const char *)vendor, family, model);
    return pl_word("%s %u %u", (const char *)vendor, family, model);
#else
    return read_line("regs/identification/midr_el1");
#endif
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
    find_caches();
    const int64_t *bytes = machine.cache_bytes;
    snprintf(machine.key, sizeof machine.key, "%s; %.40s; %lld %lld %lld KiB", machine.name,
             find_model().s, (long long)bytes[0] >> 10, (long long)bytes[1] >> 10,
             (long long)bytes[2] >> 10);
    machine.has_memory_nodes = access("/sys/devices/system/node/node1", F_OK) == 0;
}

const struct pl_machine *pl_machine(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, survey);
    return &machine;
}
