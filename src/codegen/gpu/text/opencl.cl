/* The spellings of OpenCL C. prelude.cl says what each is. */

#pragma OPENCL FP_CONTRACT OFF
#if PL_HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define int64_t long
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define FUNCTION static inline __attribute__((always_inline))
#define OUTLINED static __attribute__((noinline))
#if PL_CPU_SHAPE
#define KERNEL __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
#else
#define KERNEL __kernel void
#endif
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define ITEM ((int)get_local_id(0))
#define ITEMS ((int)get_local_size(0))
#define PART ((int)get_group_id(0))
#define ROW ((int)get_group_id(1))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define AS_GLOBAL(p) (p)

FUNCTION float from_f16(ushort h)
{
    return vload_half(0, (const half *)&h);
}

FUNCTION ushort to_f16(float value)
{
    ushort h;
    vstore_half_rte(value, 0, (half *)&h);
    return h;
}

#if PL_ADDS_F64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#define SWAP_32 atomic_cmpxchg
#define SWAP_64 atom_cmpxchg
