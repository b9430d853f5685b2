/* The instructions that move one component of a chunk's sites between memory and a temporary. There
 * each step has a register, whose low part holds its elements as they are stored. */
#ifndef PLAIT_CPU_INTERP_COMPONENTS_H
#define PLAIT_CPU_INTERP_COMPONENTS_H

#include "cpu/interp/frame.h"

PL_INLINE struct pl_places places_of_component(const struct frame *f, int x, int component)
{
    const struct pl_slot *slot = &f->it->ir->facts.vectors[x];
    const struct pl_operands *o = f->operands;
    const int64_t gap =
        pl_is_interleaved(slot) ? pl_size(slot->type) : o->data[slot->companion] - o->data[x];
    const int64_t step = (f->is_strided ? o->inc[x] : 1) * pl_step_size(slot);
    return pl_advance((struct pl_places){o->data[x] + component * gap, step, NULL, 0, 0}, f->first);
}

/* Spare lanes repeat the first element of their step. */
PL_INLINE void move_component_as(const struct frame *f, const struct pl_instruction *in, int size)
{
    const struct pl_places p = places_of_component(f, in->index, in->component);
    const int64_t count = f->lanes / f->it->ir->facts.lanes, step = f->step;
    const bool gets = in->op == PL_LOAD;
    char *registers = address(f, gets ? in->to : in->args[0]);
    if (gets && step * size < PL_BYTES)
        memset(registers, 0, f->bytes);
    for (int64_t first = 0; first < count; first += step, registers += PL_BYTES) {
        for (int64_t i = 0; gets && i < step; i++)
            memcpy(registers + i * size, pl_element(p, first + i < count ? first + i : first),
                   (size_t)size);
        for (int64_t i = 0; !gets && i < step && first + i < count; i++)
            memcpy(pl_element(p, first + i), registers + i * size, (size_t)size);
    }
}

PL_APART void move_component(const struct frame *f, const struct pl_instruction *in)
{
    switch (f->it->sizes[in->index]) {
    case 1: move_component_as(f, in, 1); break;
    case 2: move_component_as(f, in, 2); break;
    case 4: move_component_as(f, in, 4); break;
    case 8: move_component_as(f, in, 8); break;
    default: move_component_as(f, in, 16);
    }
}

#endif
