/* Lays a call's operands out in memory, and compares what it leaves there. */
#include "suite.h"

#include <math.h>
#include <string.h>

static const char letters[] = "HBSDCZ";

struct slot {
    double elements[2 * CAPACITY];
    void *table[MEMBERS];
};

static struct slot host_slots[OPERANDS], *device_slots;

void open_arena(void)
{
    CHECK_HIP(hipMalloc((void **)&device_slots, sizeof host_slots));
}

void close_arena(void)
{
    CHECK_HIP(hipFree(device_slots));
}

rocblas_datatype datatype_of(char letter)
{
    static const int values[] = {150, 168, 151, 152, 154, 155};
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? values[found - letters] : rocblas_datatype_i32_r;
}

static plait_type type_of(const struct trial *t, int operand)
{
    static const plait_type types[] = {PLAIT_F16, PLAIT_BF16, PLAIT_F32,
                                       PLAIT_F64, PLAIT_C32,  PLAIT_C64};
    const char *found = strchr(letters, t->family->types[operand]);
    return found ? types[found - letters] : t->a.wide ? PLAIT_I64 : PLAIT_I32;
}

struct trial new_trial(const struct family *family, enum form form, bool wide, bool device_mode)
{
    static const char *const roles[] = {
        [SCAL] = "sv",  [COPY] = "vv",   [SWAP] = "vv",  [AXPY] = "svv",   [DOTU] = "vvr",
        [DOTC] = "vvr", [ASUM] = "vr",   [NRM2] = "vr",  [AMAX] = "vr",    [AMIN] = "vr",
        [ROT] = "vvss", [ROTG] = "mmmm", [ROTM] = "vvm", [ROTMG] = "mmmmm"};
    static uint64_t seed = 1;
    struct trial t = {
        .family = family, .device_mode = device_mode, .roles = roles[family->routine]};
    t.a = (struct arguments){handle,
                             form,
                             wide,
                             .n = 5,
                             .count = form == PLAIN ? 1 : MEMBERS,
                             .execution = datatype_of(family->execution)};
    for (int k = 0; t.roles[k]; k++) {
        t.a.inc[k] = 1;
        t.a.stride[k] = 16 + k;
        t.a.type[k] = datatype_of(family->types[k]);
        bool is_complex = strchr("CZ", family->types[k]);
        for (int i = 0; i < CAPACITY; i++) {
            t.memory[k][i].re = (double)random_below(&seed, 7) - 3;
            t.memory[k][i].im = is_complex ? (double)random_below(&seed, 7) - 3 : 0;
        }
        if (t.roles[k] != 'v')
            t.memory[k][0].re = 2 + k; /* so that no quick return applies, and zeroing shows */
    }
    return t;
}

/* Tables list the members backwards, so that they cannot pass for a stride. */
static int64_t member_start(const struct trial *t, int operand, int m)
{
    if (t->roles[operand] == 's' || t->roles[operand] == 'r')
        return t->roles[operand] == 'r' ? m : 0;
    return t->a.form == BATCHED ? (MEMBERS - 1 - m) * 17 : m * t->a.stride[operand];
}

struct number *element(struct trial *t, int operand, int m, int i)
{
    int64_t inc = t->roles[operand] == 'v' ? t->a.inc[operand] : 1;
    return &t->memory[operand][member_start(t, operand, m) + (inc < 0 ? i + 1 - t->a.n : i) * inc];
}

static bool on_device(const struct trial *t, int operand)
{
    return t->device_mode || t->roles[operand] == 'v';
}

void upload(struct trial *t)
{
    for (int k = 0; t->roles[k]; k++) {
        struct slot *home = on_device(t, k) ? &device_slots[k] : &host_slots[k];
        plait_type type = type_of(t, k);
        for (int i = 0; i < CAPACITY; i++)
            store_number(type, host_slots[k].elements, i, t->memory[k][i]);
        for (int m = 0; m < MEMBERS; m++)
            host_slots[k].table[m] = (char *)home + member_start(t, k, m) * plait_type_size(type);
        bool by_table = t->a.form == BATCHED && strchr("vm", t->roles[k]);
        t->a.data[k] = by_table ? (void *)home->table : home->elements;
    }
    CHECK_HIP(hipMemcpy(device_slots, host_slots, sizeof host_slots, hipMemcpyHostToDevice));
}

void run_and_check(const struct trial *t, rocblas_status want, double ulps, const char *what)
{
    static struct slot fetched[OPERANDS];
    char name[200];
    snprintf(name, sizeof name, "%s (%s, form %d%s, %s mode, %s)", t->family->name,
             t->family->types, t->a.form, t->a.wide ? ", _64" : "",
             t->device_mode ? "device" : "host", what);

    rocblas_set_pointer_mode(handle, t->device_mode);
    rocblas_status status = t->family->call(&t->a);
    CHECKF(status == want, "%s: %s", name, rocblas_status_to_string(status));
    CHECK_HIP(hipMemcpy(fetched, device_slots, sizeof fetched, hipMemcpyDeviceToHost));

    for (int k = 0; t->roles[k]; k++) {
        plait_type type = type_of(t, k);
        double epsilon = t->family->types[k] == 'I' ? 0 : ulps * type_format(type)->epsilon;
        struct number got, expected;
        int i = 0;
        for (; i < CAPACITY; i++) {
            got = load_number(type, (on_device(t, k) ? fetched : host_slots)[k].elements, i);
            expected = t->memory[k][i];
            double bound = epsilon * hypot(expected.re, expected.im);
            if (!near_real(got.re, expected.re, bound) || !near_real(got.im, expected.im, bound))
                break;
        }
        CHECKF(i == CAPACITY, "%s: operand %d has (%g, %g) at %d, not (%g, %g)", name, k, got.re,
               got.im, i, expected.re, expected.im);
    }
}
