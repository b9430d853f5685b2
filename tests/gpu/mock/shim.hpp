// CUDA C, or without __CUDA_ARCH__ HIP, on the CPU: included before a kernel's source. Each thread
// of a block is a fiber. A warp of MOCK_WARP runs alone until it reaches a barrier, so a barrier
// that is missing gives a wrong answer.
#include "mock.h"

#include <ucontext.h>

#define PL_ON_HOST
#define __global__ __attribute__((visibility("default")))
#define __device__
#define __forceinline__ inline
#define __shared__ static
#define __launch_bounds__(...)
#define MOCK_SPELLING(name) #name

static mock_dim threadIdx, blockIdx, blockDim, gridDim;

template <class To, class From> static inline To mock_bits(From from)
{
    static_assert(sizeof(To) == sizeof(From), "the sizes differ");
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

// clang-format off
#define MOCK_MATH(T, f) \
    static inline T fma(T a, T b, T c) { return __builtin_fma##f(a, b, c); } \
    static inline T fabs(T a) { return __builtin_fabs##f(a); } \
    static inline T sqrt(T a) { return __builtin_sqrt##f(a); } \
    static inline T floor(T a) { return __builtin_floor##f(a); } \
    static inline T rint(T a) { return __builtin_rint##f(a); } \
    static inline T logb(T a) { return __builtin_logb##f(a); } \
    static inline T ldexp(T a, int e) { return __builtin_ldexp##f(a, e); }
#define MOCK_ONE(name) \
    static inline float name(float a) { return __builtin_##name##f(a); } \
    static inline double name(double a) { return __builtin_##name(a); }
#define MOCK_TWO(name) \
    static inline float name(float a, float b) { return __builtin_##name##f(a, b); } \
    static inline double name(double a, double b) { return __builtin_##name(a, b); }
MOCK_ONE(exp) MOCK_ONE(log) MOCK_ONE(sin) MOCK_ONE(cos) MOCK_ONE(tan) MOCK_ONE(asin) MOCK_ONE(acos)
MOCK_ONE(atan) MOCK_ONE(sinh) MOCK_ONE(cosh) MOCK_ONE(tanh) MOCK_ONE(log2) MOCK_ONE(log10)
MOCK_ONE(log1p) MOCK_ONE(expm1) MOCK_ONE(erf) MOCK_TWO(atan2) MOCK_TWO(pow) MOCK_TWO(copysign)
MOCK_ONE(asinh) MOCK_ONE(acosh) MOCK_ONE(atanh) MOCK_ONE(erfc) MOCK_ONE(cbrt) MOCK_TWO(fmod)
MOCK_MATH(float, f)
MOCK_MATH(double, )

static inline unsigned __float_as_uint(float a) { return mock_bits<unsigned>(a); }
static inline float __uint_as_float(unsigned a) { return mock_bits<float>(a); }
static inline double __longlong_as_double(long long a) { return mock_bits<double>(a); }
static inline long long __double_as_longlong(double a) { return mock_bits<long long>(a); }
static inline void __threadfence() {}
static inline void atomicAdd(float *to, float value) { *to += value; }
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
static inline void atomicAdd(double *to, double value) { *to += value; }
#endif

struct alignas(4) ushort2 { unsigned short x, y; };
struct alignas(8) float2 { float x, y; };
struct alignas(16) double2 { double x, y; };
// clang-format on

static inline unsigned atomicInc(unsigned *counter, unsigned limit)
{
    unsigned old = *counter;
    *counter = old >= limit ? 0 : old + 1;
    return old;
}

static inline unsigned long long atomicCAS(unsigned long long *to, unsigned long long expected,
                                           unsigned long long bits)
{
    return __sync_val_compare_and_swap(to, expected, bits);
}

static float from_f16(unsigned short half)
{
    int exponent = half >> 10 & 31, fraction = half & 1023;
    float size = exponent == 31  ? __uint_as_float(0x7f800000u | fraction << 13)
                 : exponent == 0 ? ldexp((float)fraction, -24)
                                 : ldexp((float)(fraction + 1024), exponent - 25);
    return half & 0x8000 ? -size : size;
}

static unsigned short to_f16(float value)
{
    unsigned sign = __float_as_uint(value) >> 16 & 0x8000;
    float size = fabs(value);
    if (!(size < 65520))
        return value != value ? 0x7fff : sign | 0x7c00;
    int exponent = size < ldexp(1.0f, -14) ? -14 : (int)logb(size);
    // A significand that rounds up to 2048 carries into the exponent.
    return sign | (((exponent + 14) << 10) + (int)__builtin_rintf(ldexp(size, 10 - exponent)));
}

namespace mock
{

enum State { READY, AT_BARRIER, AT_SHUFFLE, DONE };
enum { MAX_THREADS = 1024, WARP = MOCK_WARP, STACK_BYTES = 64 << 10 };

struct Fiber {
    void *resume[5];
    bool started;
    State state;
    unsigned partner;
    unsigned long long mask, sent, received;
};

static Fiber fibers[MAX_THREADS];
alignas(16) static char stacks[MAX_THREADS][STACK_BYTES];
static void *scheduler[5];
static void (*body)(void **);
static void **arguments;

// swapcontext makes a system call for each switch, so contexts serve only to start a fiber.
__attribute__((noinline)) static void jump(void **to)
{
    __builtin_longjmp(to, 1);
}

__attribute__((noinline)) static void pause(State state)
{
    fibers[threadIdx.x].state = state;
    if (!__builtin_setjmp(fibers[threadIdx.x].resume))
        jump(scheduler);
}

static void fiber_main()
{
    for (;;) {
        body(arguments);
        pause(DONE);
    }
}

__attribute__((noinline)) static void resume(unsigned thread)
{
    threadIdx.x = thread;
    if (__builtin_setjmp(scheduler))
        return;
    if (fibers[thread].started)
        jump(fibers[thread].resume);
    static ucontext_t start;
    fibers[thread].started = true;
    getcontext(&start);
    start.uc_stack.ss_sp = stacks[thread];
    start.uc_stack.ss_size = STACK_BYTES;
    makecontext(&start, fiber_main, 0);
    setcontext(&start);
}

// Completes the shuffles whose lanes have all arrived, and says whether there were any.
static bool exchange(Fiber *lanes, unsigned count)
{
    unsigned long long waiting = 0, gone = count < 64 ? ~0ull << count : 0;
    for (unsigned l = 0; l < count; l++) {
        waiting |= (unsigned long long)(lanes[l].state == AT_SHUFFLE) << l;
        gone |= (unsigned long long)(lanes[l].state == DONE) << l;
    }
    bool any = false;
    for (unsigned l = 0; l < count; l++) {
        Fiber &lane = lanes[l];
        if (lane.state != AT_SHUFFLE || !(lane.mask >> l & 1) || (lane.mask & ~(waiting | gone)))
            continue;
        // What comes from a lane that takes no part is undefined: here, a NaN.
        bool takes_part = (waiting & lane.mask) >> lane.partner & 1;
        lane.received = takes_part ? lanes[lane.partner].sent : ~0ull;
        lane.state = READY;
        any = true;
    }
    return any;
}

static const char *run_block()
{
    unsigned threads = blockDim.x;
    for (unsigned t = 0; t < threads; t++)
        fibers[t].state = READY;
    for (unsigned waiting = threads; waiting > 0;) {
        for (unsigned first = 0; first < threads; first += WARP) {
            unsigned count = threads - first < WARP ? threads - first : (unsigned)WARP;
            do {
                for (unsigned t = first; t < first + count; t++)
                    if (fibers[t].state == READY)
                        resume(t);
            } while (exchange(fibers + first, count));
        }
        waiting = 0;
        for (unsigned t = 0; t < threads; t++) {
            if (fibers[t].state == AT_SHUFFLE)
                return "a shuffle that not all lanes of its mask reach";
            if (fibers[t].state == AT_BARRIER) {
                fibers[t].state = READY;
                waiting++;
            }
        }
        if (waiting > 0 && waiting < threads)
            return "a barrier that not all threads reach";
    }
    return nullptr;
}

// Every other launch runs its blocks last first, since no result may depend on their order.
static const char *run(void (*kernel)(void **), mock_dim grid, unsigned threads, void **parameters)
{
    static bool backwards;
    backwards = !backwards;
    body = kernel;
    arguments = parameters;
    gridDim = grid;
    blockDim = {threads, 1, 1};
    unsigned long long blocks = (unsigned long long)grid.x * grid.y;
    for (unsigned long long i = 0; i < blocks; i++) {
        unsigned long long block = backwards ? blocks - 1 - i : i;
        blockIdx = {(unsigned)(block % grid.x), (unsigned)(block / grid.x), 0};
        if (const char *fault = run_block())
            return fault;
    }
    return nullptr;
}

template <class T> static T shuffle(unsigned long long mask, T value, int delta)
{
    Fiber &self = fibers[threadIdx.x];
    self.mask = mask;
    self.partner = (threadIdx.x ^ delta) % WARP;
    __builtin_memcpy(&self.sent, &value, sizeof value);
    pause(AT_SHUFFLE);
    __builtin_memcpy(&value, &self.received, sizeof value);
    return value;
}

template <class T> constexpr size_t size_of = sizeof(T);
template <class T> constexpr size_t size_of<T *> = 0;

template <class... T> static int describe(void (*)(T...), size_t *sizes)
{
    int count = 0;
    ((sizes[count++] = size_of<T>), ...);
    return count;
}

template <class... T> static void call(void (*kernel)(T...), void **parameters)
{
    // A braced list is evaluated in order, which the arguments of a call are not.
    struct InOrder {
        InOrder(void (*function)(T...), T... values)
        {
            function(values...);
        }
    };
    InOrder{kernel, *(T *)*parameters++...};
}

} // namespace mock

// clang-format off
static inline void __syncthreads() { mock::pause(mock::AT_BARRIER); }
#ifdef __CUDA_ARCH__
#define __builtin_assume(fact)
#define MOCK_SHUFFLE(T) static inline T __shfl_xor_sync(unsigned m, T v, int d) { return mock::shuffle(m, v, d); }
#else
#define MOCK_SHUFFLE(T) static inline T __shfl_xor(T v, int d) { return mock::shuffle(~0ull, v, d); }
#endif
MOCK_SHUFFLE(float) MOCK_SHUFFLE(double) MOCK_SHUFFLE(long long)

// Follows the source, which defines PL_NAME and PL_GROUP as its kernel's name and launch bound.
#define MOCK_EXPORT(name, max_threads) \
    extern "C" __attribute__((visibility("default"))) const struct mock_kernel mock_kernel = { \
        MOCK_SPELLING(name), max_threads, \
        [](size_t *sizes) { return mock::describe(name, sizes); }, \
        [](mock_dim grid, unsigned threads, void **parameters) { \
            return mock::run([](void **p) { mock::call(name, p); }, grid, threads, parameters); \
        }};
    // clang-format on
