/* The spellings that CUDA C and HIP share. prelude.cl says what each is. */

#define int64_t long long
typedef unsigned short ushort;
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define FUNCTION static __device__ __forceinline__
#define OUTLINED static __device__ __attribute__((noinline))
#define ALIGNED(bytes) alignas(bytes)
#define ITEM ((int)threadIdx.x)
#define ITEMS ((int)blockDim.x)
#define PART ((int)blockIdx.x)
#define ROW ((int)blockIdx.y)
#define BARRIER() __syncthreads()
#define FENCE() __threadfence()
#define COUNT_UP atomicInc
#define as_float __uint_as_float
#define as_uint __float_as_uint
#define as_int (int)__float_as_uint
#define as_long __double_as_longlong
#define as_double __longlong_as_double
#ifndef INFINITY
#define INFINITY as_float(0x7F800000)
#endif
#define ADD_32 atomicAdd

