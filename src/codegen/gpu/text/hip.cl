/* The spellings of HIP alone. PL_ROCM is 100 * major + minor, if the release is known. With
 * PL_ON_HOST, whoever runs it on a CPU brings the halves and the root. */

#define KERNEL extern "C" __global__ void __launch_bounds__(PL_GROUP)
#define SHUFFLE(value, step) __shfl_xor(value, step)
#define ADD_64 atomicAdd

#ifdef PL_ON_HOST
#define AS_GLOBAL(p) (p)
#else
/* It cannot tell where a pointer from a table leads, and would use slower, flat loads. */
#define AS_GLOBAL(p) ((char *)(__attribute__((address_space(1))) char *)(size_t)(p))

FUNCTION float from_f16(ushort h)
{
    return __builtin_bit_cast(_Float16, h);
}

/* Left in sight, a product would merge with its rounding into a * b + 0, which loses -0. */
FUNCTION ushort to_f16(float value)
{
    asm("" : "+v"(value));
    return __builtin_bit_cast(ushort, (_Float16)value);
}

#if PL_ROCM < 603
/* Its root in f32 is the bare instruction, which is not correctly rounded. Left in sight, the root
 * in f64 would be narrowed to that one. */
FUNCTION float rounded_root(float value)
{
    double wide = value;
    asm("" : "+v"(wide));
    return (float)sqrt(wide);
}

FUNCTION double rounded_root(double value)
{
    return sqrt(value);
}
#define sqrt rounded_root
#endif
#endif

