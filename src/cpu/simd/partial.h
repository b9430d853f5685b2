/* Parts of a 16-byte register, moved in pieces of 8, 4 and 2 bytes. AVX2's masked stores are slow
 * on AMD, and a store cannot be forwarded to its masked loads. */
#ifndef PLAIT_CPU_SIMD_PARTS_H
#define PLAIT_CPU_SIMD_PARTS_H

typedef uint32_t pl_u32x4 __attribute__((vector_size(16)));
typedef uint64_t pl_u64x2 __attribute__((vector_size(16)));

PL_INLINE pl_u32x4 pl_load_pieces(const char *p, int bytes)
{
    pl_u32x4 v = {0};
    if (bytes & 16) {
        memcpy(&v, p, 16);
        return v;
    }
    if (bytes & 2) {
        uint16_t piece;
        memcpy(&piece, p + (bytes & 12), 2);
        v = (pl_u32x4){piece};
    }
    if (bytes & 4) {
        uint32_t piece;
        memcpy(&piece, p + (bytes & 8), 4);
        v = (pl_u32x4){piece, v[0]};
    }
    if (bytes & 8) {
        uint64_t piece;
        memcpy(&piece, p, 8);
        v = (pl_u32x4)(pl_u64x2){piece, ((pl_u64x2)v)[0]};
    }
    return v;
}

PL_INLINE void pl_store_pieces(char *p, int bytes, pl_u32x4 v)
{
    if (bytes & 16) {
        memcpy(p, &v, 16);
        return;
    }
    uint64_t rest = ((pl_u64x2)v)[0];
    if (bytes & 8) {
        memcpy(p, &rest, 8);
        rest = ((pl_u64x2)v)[1];
    }
    if (bytes & 4) {
        memcpy(p + (bytes & 8), &(uint32_t){(uint32_t)rest}, 4);
        rest >>= 32;
    }
    if (bytes & 2)
        memcpy(p + (bytes & 12), &(uint16_t){(uint16_t)rest}, 2);
}

#endif
