/* The memory of one call. Each operand has a block among canaries, and on the CPU between guard
 * pages. For another device the blocks are packed into one buffer, which moves whole. */
#ifndef ARENA_H
#define ARENA_H

#include "device.h"

enum place { AT_START, AT_END, INSIDE };

struct block {
    char *data;   /* the operand's lowest byte */
    char *before; /* the same byte in the copy that arena_upload takes */
    size_t bytes, margin_below, margin_above;
    bool on_device;
    size_t packed_at; /* where `data` lies in the device's buffer */
    void *own_buffer; /* a cl_mem with a copy of a table of offsets */
};

/* Forgets the blocks. `pointers` asks for memory that a pointer table can address. */
void arena_begin(const struct device *on, bool pointers);

/* The kind of memory that a block gets. */
plait_memory arena_memory(bool on_host);

/* A block full of canaries. AT_START and AT_END touch a guard page; INSIDE lies `misalignment`
 * bytes after a multiple of 64. */
struct block *arena_take(size_t bytes, enum place place, size_t misalignment, bool on_host);

/* Fixes the blocks' addresses on the device. It follows the last arena_take. */
void arena_commit(void);

/* A vector of no length at the block's lowest byte, in the memory that the call uses. */
plait_view arena_view(const struct block *block, plait_type type);

void arena_upload(void);
void arena_download(void);

/* The first block that differs from its `before`, or NULL. Sets the byte's offset from `data`. */
const struct block *arena_find_change(ptrdiff_t *offset);

void arena_free(void);

#endif
