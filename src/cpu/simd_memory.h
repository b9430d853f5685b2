/* Moving elements between memory and registers. No byte outside the elements is touched. */
#ifndef PLAIT_CPU_SIMD_MEMORY_H
#define PLAIT_CPU_SIMD_MEMORY_H

typedef uint16_t pl_bits16 __attribute__((vector_size(PL_BYTES)));
typedef uint64_t pl_bits64 __attribute__((vector_size(PL_BYTES)));

/* Tells the compiler that a count is less than a whole step, which is a power of two. */
PL_INLINE int pl_part(int64_t count, int step)
{
    return (int)count & (step - 1);
}

/* Where the last whole run of `run` elements from i ends. A run is a power of two. */
PL_INLINE int64_t pl_runs_end(int64_t i, int64_t n, int run)
{
    return n - ((n - i) & (run - 1));
}

/* Asks for the lines 1 KiB ahead of these bytes. Past a vector's end that neither faults nor reads.
 */
PL_INLINE void pl_prefetch(const char *p, int bytes)
{
#pragma GCC unroll 8
    for (int line = 0; line < bytes; line += 64)
        __builtin_prefetch((const void *)((uintptr_t)p + 1024 + (unsigned)line));
}

/* The elements of `size` bytes before the next multiple of a step's bytes. */
PL_INLINE int64_t pl_to_aligned(const char *p, int size, int step)
{
    return (int64_t)(-(uintptr_t)p % (size_t)(size * step) / (size_t)size);
}

PL_INLINE bool pl_is_aligned(const char *p, int bytes)
{
    return (uintptr_t)p % (size_t)bytes == 0;
}

PL_INLINE pl_bits pl_load(const char *p, int bytes)
{
    if (bytes < PL_BYTES)
        return pl_load_part(p, bytes);
    pl_vf32 v;
    memcpy(&v, p, sizeof v);
    return (pl_bits)v;
}

PL_INLINE void pl_store(char *p, int bytes, pl_bits v, bool stream)
{
    if (stream)
        pl_stream(p, bytes, v);
    else if (bytes < PL_BYTES)
        pl_store_part(p, bytes, v);
    else
        memcpy(p, &v, sizeof v);
}

PL_INLINE uint64_t pl_load_lane(const char *p, int size)
{
    uint64_t lane = 0;
    memcpy(&lane, p, (size_t)size);
    return lane;
}

/* The part of a step at the end of a strided vector goes through memory. */
__attribute__((unused)) PL_APART void pl_copy_elements(char *to, int64_t to_inc, const char *from,
                                                       int64_t from_inc, int count, int size)
{
#define PL_COPY(bytes)                  \
    for (int64_t i = 0; i < count; i++) \
    memcpy(to + i * to_inc * (bytes), from + i * from_inc * (bytes), bytes)
    switch (size) {
    case 2: PL_COPY(2); break;
    case 4: PL_COPY(4); break;
    case 8: PL_COPY(8); break;
    default: PL_COPY(16);
    }
#undef PL_COPY
}

/* The `count` elements of a whole step, last first. */
PL_INLINE pl_bits pl_reverse(pl_bits v, int count, int size)
{
#define PL_MIRROR(i, words) ((pl_bits)v)[((i) ^ (count - 1) * (words)) % (PL_BYTES / 4)]
    return (pl_bits){PL_EACH_F32(PL_MIRROR, size / 4)};
#undef PL_MIRROR
}

PL_INLINE pl_bits pl_gather(const char *p, int64_t inc, int count, int size)
{
#define PL_LANE(i, bytes) ((i) < count ? pl_load_lane(p + (i)*inc * (bytes), bytes) : 0)
#define PL_HALF(i, _) ((i) / 2 < count ? pl_load_lane(p + ((i) / 2 * inc * 2 + (i) % 2) * 8, 8) : 0)
    if (__builtin_constant_p(count) && count == 1)
        return pl_load(p, size);
    if (__builtin_constant_p(count) && count > 2 && size >= 4 && !PL_LIKELY(inc != -1))
        return pl_reverse(pl_load(p - (count - 1) * size, count * size), count, size);
    switch (size) {
    case 2: return (pl_bits)(pl_bits16){PL_EACH_F32(PL_LANE, 2)};
    case 4: return (pl_bits){PL_EACH_F32(PL_LANE, 4)};
    case 8: return (pl_bits)(pl_bits64){PL_EACH_F64(PL_LANE, 8)};
    default: return (pl_bits)(pl_bits64){PL_EACH_F64(PL_HALF, 0)};
    }
#undef PL_LANE
#undef PL_HALF
}

PL_INLINE void pl_scatter(char *p, int64_t inc, int count, int size, pl_bits v)
{
    if (!__builtin_constant_p(count)) {
        char buffer[PL_BYTES];
        pl_store(buffer, PL_BYTES, v, false);
        pl_copy_elements(p, inc, buffer, 1, count, size);
        return;
    }
#pragma GCC unroll 16
    for (int64_t i = 0; i < count; i++)
        memcpy(p + i * inc * size, (const char *)&v + i * size, (size_t)size);
}

/* Storage types to and from the types that they compute in. */

#define pl_from_f32(v) ((pl_vf32)(v))
#define pl_from_f64(v) ((pl_vf64)(v))
#define pl_to_f32(v) ((pl_bits)(v))
#define pl_to_f64(v) ((pl_bits)(v))

PL_INLINE pl_vf32 pl_from_bf16(pl_bits v)
{
    return (pl_vf32)pl_to_high16(v);
}

/* Rounds to nearest even. Every NaN becomes all ones. */
PL_INLINE pl_bits pl_to_bf16(pl_vf32 v)
{
    pl_bits bits = (pl_bits)v, is_nan = (pl_bits)(v != v); // NOLINT(misc-redundant-expression)
    return pl_from_high16((bits + 0x7FFF + (bits >> 16 & 1)) | is_nan);
}

#endif
