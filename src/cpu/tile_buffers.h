/* Moves elements between a vector and its buffer, for those that the tile evaluator's machine
 * cannot address: strided, indexed or integer vectors, and the part of a tile at either end. In a
 * buffer they are contiguous and of their own type, but integers are f64. */
#ifndef PLAIT_CPU_TILE_BUFFERS_H
#define PLAIT_CPU_TILE_BUFFERS_H

#include "cpu/tile_frame.h"

/* Element i is at data + stride * (index ? index[i] : i). */
struct elements {
    char *data;
    int64_t stride;
    const char *index;
    int64_t index_stride;
    bool wide_index;
};

PL_INLINE struct elements elements_from(const struct pl_piece *piece, int x, int64_t first)
{
    const struct pl_slot *slots = piece->program->facts->vectors;
    struct elements e = {.data = piece->data[x],
                         .stride = piece->inc[x] * (int64_t)plait_type_size(slots[x].type)};
    int via = slots[x].via - 1;
    if (via < 0) {
        e.data += first * e.stride;
        return e;
    }
    e.wide_index = slots[via].type == PLAIT_I64;
    e.index_stride = piece->inc[via] * (e.wide_index ? 8 : 4);
    e.index = piece->data[via] + first * e.index_stride;
    return e;
}

enum transfer { COPY, ADD_F32, ADD_F64, AS_I32, AS_I64 };

PL_INLINE void transfer_one(char *element, char *kept, int size, int how, bool outwards)
{
    if (how == COPY) {
        memcpy(outwards ? element : kept, outwards ? kept : element, (size_t)size);
    } else if (how == ADD_F32) {
        for (int part = 0; part < size / 4; part++)
            ((float *)element)[part] += ((float *)kept)[part];
    } else if (how == ADD_F64) {
        for (int part = 0; part < size / 8; part++)
            ((double *)element)[part] += ((double *)kept)[part];
    } else if (outwards) {
        pl_store_number(how == AS_I32 ? PLAIT_I32 : PLAIT_I64, element, *(double *)kept, 0);
    } else {
        *(double *)kept = how == AS_I32 ? *(int32_t *)element : (double)*(int64_t *)element;
    }
}

/* Converts the whole registers of a contiguous i32 vector, and gives their elements. */
PL_INLINE int64_t convert_i32(char *data, char *buffer, int count, bool outwards)
{
    enum { HALF = PL_BYTES / 2 };
    int registers = count / (PL_BYTES / 8);
    for (int i = 0; i < registers; i++) {
        char *at = data + (size_t)i * HALF;
        if (outwards)
            pl_store(at, HALF, pl_to_i32(((pl_vf64 *)buffer)[i]), false);
        else
            ((pl_vf64 *)buffer)[i] = pl_from_i32(pl_load(at, HALF));
    }
    return (int64_t)registers * (PL_BYTES / 8);
}

/* In order, so that repeated indices all have their effect. `size` is an element's in the buffer.
 */
PL_INLINE void transfer_all(struct elements e, char *buffer, int count, int size, int how,
                            bool outwards)
{
#define EACH(offset)                               \
    _Pragma("GCC unroll 2") for (; i < count; i++) \
        transfer_one(e.data + (offset), buffer + i * size, size, how, outwards)
    int64_t i = how == AS_I32 && !e.index && e.stride == 4
                    ? convert_i32(e.data, buffer, count, outwards)
                    : 0;
    if (!e.index) {
        EACH (i *e.stride)
            ;
    } else if (e.wide_index) {
        EACH (*(const int64_t *)(e.index + i * e.index_stride) * e.stride)
            ;
    } else if (e.index_stride == 4 && e.stride == size) {
        EACH ((int64_t)((const int32_t *)e.index)[i] * size)
            ;
    } else {
        EACH (*(const int32_t *)(e.index + i * e.index_stride) * e.stride)
            ;
    }
#undef EACH
}

PL_INLINE void transfer(const struct pl_piece *piece, int x, int64_t first, int count, char *buffer,
                        bool outwards)
{
    const struct pl_slot *slot = &piece->program->facts->vectors[x];
    const struct elements e = elements_from(piece, x, first);
#define ALL(size, how) transfer_all(e, buffer, count, size, how, outwards)
    switch (outwards && slot->adds ? -slot->type : slot->type) {
    case -PLAIT_F32: ALL(4, ADD_F32); break;
    case -PLAIT_C32: ALL(8, ADD_F32); break;
    case -PLAIT_F64: ALL(8, ADD_F64); break;
    case -PLAIT_C64: ALL(16, ADD_F64); break;
    case PLAIT_I32: ALL(8, AS_I32); break;
    case PLAIT_I64: ALL(8, AS_I64); break;
    case PLAIT_F16:
    case PLAIT_BF16: ALL(2, COPY); break;
    case PLAIT_F64:
    case PLAIT_C32: ALL(8, COPY); break;
    case PLAIT_C64: ALL(16, COPY); break;
    default: ALL(4, COPY);
    }
#undef ALL
}

/* The rest of the last tile becomes zeros. */
PL_APART void gather(const struct pl_piece *piece, int x, int64_t first, int count, char *buffer,
                     int size)
{
    char *last = buffer + (size_t)(count * size - 1) / TILE_BYTES * TILE_BYTES;
    for (size_t i = 0; i < TILE_BYTES; i += PL_BYTES)
        pl_store(last + i, PL_BYTES, (pl_bits){0}, false);
    transfer(piece, x, first, count, buffer, false);
}

PL_APART void scatter(const struct pl_piece *piece, int x, int64_t first, int count, char *buffer)
{
    transfer(piece, x, first, count, buffer, true);
}

/* These two are for at most a tile of contiguous bytes. */
PL_INLINE void copy_in(char *buffer, const char *from, int bytes)
{
#pragma GCC unroll 8
    for (int i = 0; i < TILE_BYTES; i += PL_BYTES)
        pl_store(buffer + i, PL_BYTES,
                 i + PL_BYTES <= bytes ? pl_load(from + i, PL_BYTES) : (pl_bits){0}, false);
    int part = pl_part(bytes, PL_BYTES), whole = bytes - part;
    if (part > 0)
        pl_store(buffer + whole, PL_BYTES, pl_load(from + whole, part), false);
}

PL_INLINE void copy_out(char *to, const char *buffer, int bytes)
{
    int part = pl_part(bytes, PL_BYTES), whole = bytes - part;
#pragma GCC unroll 8
    for (int i = 0; i < TILE_BYTES; i += PL_BYTES)
        if (i < whole)
            pl_store(to + i, PL_BYTES, pl_load(buffer + i, PL_BYTES), false);
    if (part > 0)
        pl_store(to + whole, part, pl_load(buffer + whole, PL_BYTES), false);
}

#endif
