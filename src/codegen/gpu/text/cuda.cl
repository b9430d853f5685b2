/* The spellings of CUDA C alone. With PL_ON_HOST, whoever runs it on a CPU brings the halves. */

#define KERNEL extern "C" __global__ void __launch_bounds__(PL_GROUP, PL_RESIDENT)
#define SHUFFLE(value, step) __shfl_xor_sync(0xFFFFFFFF, value, step)

/* It cannot tell where a pointer from a table leads, and would use slower, generic loads. */
FUNCTION char *AS_GLOBAL(char *p)
{
    __builtin_assume(__isGlobal(p));
    return p;
}

#if __CUDA_ARCH__ >= 600
#define ADD_64 atomicAdd
#else
#define SWAP_64(p, old, bits) atomicCAS((unsigned long long *)(p), old, bits)
#endif

#ifndef PL_ON_HOST
FUNCTION float from_f16(ushort h)
{
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(h));
    return value;
}

FUNCTION ushort to_f16(float value)
{
    ushort h;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(value));
    return h;
}

#if __CUDA_ARCH__ >= 800
#define HAS_TO_BF16
FUNCTION ushort to_bf16(float value)
{
    ushort h;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(h) : "f"(value));
    return h;
}
#endif
#endif

