/* Moves elements between a vector and its buffer, in which they lie end to end. Instructions use
 * the buffer where they cannot use the vector: at other increments, through indices, for part of a
 * register, and to keep an input from being overwritten. */
#ifndef PLAIT_CPU_INTERP_BUFFERS_H
#define PLAIT_CPU_INTERP_BUFFERS_H

#include "cpu/interp/frame.h"

/* Where the elements of vector x lie, from the chunk's first on. */
PL_INLINE struct pl_places places_of(const struct frame *f, int x)
{
    const struct pl_slot *slots = f->it->ir->facts.vectors;
    const struct pl_operands *o = f->operands;
    const int via = slots[x].via - 1;
    struct pl_places p = {o->data[x], (f->is_strided ? o->inc[x] : 1) * pl_size(slots[x].type),
                          NULL, 0, 0};
    if (via >= 0) {
        p.indices = o->data[via];
        p.index_size = pl_size(slots[via].type);
        p.index_step = (f->is_strided ? o->inc[via] : 1) * p.index_size;
    }
    return pl_advance(p, f->first);
}

enum { GATHERS = -1 };

/* `how` is GATHERS, or the `adds` of pl_scatter_from. */
PL_INLINE void transfer_as(struct pl_places p, char *buffer, int count, int size, int how)
{
    if (how != GATHERS) {
        pl_scatter_from(p, count, size, buffer, how);
        return;
    }
#pragma GCC unroll 2
    for (int64_t i = 0; i < count; i++)
        memcpy(buffer + i * size, pl_element(p, i), (size_t)size);
}

PL_INLINE void transfer_by_size(struct pl_places p, int index_size, char *buffer, int count,
                                int size, int how)
{
    p.index_size = index_size;
    if (size == 16)
        transfer_as(p, buffer, count, 16, how);
    else if (size == 8)
        transfer_as(p, buffer, count, 8, how);
    else if (size == 4)
        transfer_as(p, buffer, count, 4, how);
    else
        transfer_as(p, buffer, count, 2, how);
}

PL_INLINE void transfer(struct pl_places p, char *buffer, int count, int size, int how)
{
    if (p.index_size == 0)
        transfer_by_size(p, 0, buffer, count, size, how);
    else if (p.index_size == 4)
        transfer_by_size(p, 4, buffer, count, size, how);
    else
        transfer_by_size(p, 8, buffer, count, size, how);
}

/* The rest of the last register is padded. */
PL_APART void fill_buffer(const struct frame *f, int x, int count)
{
    const struct pl_places p = places_of(f, x);
    const int size = pl_size(f->it->ir->facts.vectors[x].type);
    const int part = pl_part(count * size, PL_BYTES), whole = count * size - part;
    const bool is_contiguous = !p.index_size && p.step == size;
    char *buffer = f->at[x];
    for (int at = 0; is_contiguous && at < whole; at += PL_BYTES)
        pl_store(buffer + at, PL_BYTES, pl_load(p.start + at, PL_BYTES), false);
    if (part > 0) {
        const int some = is_contiguous ? part >> __builtin_ctz((unsigned)size) : 1;
        const pl_bits last =
            pl_load(is_contiguous ? p.start + whole : pl_element(p, 0), some * size);
        pl_store(buffer + whole, PL_BYTES, pl_pad(last, some, size, 0), false);
    }
    if (!is_contiguous)
        transfer(p, buffer, count, size, GATHERS);
}

PL_APART void empty_buffer(const struct frame *f, int x, int count)
{
    const struct pl_places p = places_of(f, x);
    const struct pl_slot *slot = &f->it->ir->facts.vectors[x];
    const int size = pl_size(slot->type);
    const int part = pl_part(count * size, PL_BYTES), whole = count * size - part;
    char *buffer = f->at[x];
    if (slot->adds && pl_precision(slot->type) == PLAIT_F64) {
        transfer(p, buffer, count, size, 8);
    } else if (slot->adds) {
        transfer(p, buffer, count, size, 4);
    } else if (p.index_size || p.step != size) {
        transfer(p, buffer, count, size, 0);
    } else {
        for (int at = 0; at < whole; at += PL_BYTES)
            pl_store(p.start + at, PL_BYTES, pl_load(buffer + at, PL_BYTES), false);
        if (part > 0)
            pl_store(p.start + whole, part, pl_load(buffer + whole, PL_BYTES), false);
    }
}

#endif
