#include "arena.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MARGIN = 256, CL_READ_WRITE = 1 };

/* Pages between two guards, kept from call to call. */
static struct slot {
    char *pages, *copy;
    size_t capacity;
    struct block block;
} slots[64];

static int slot_count;
static const struct device *target;
static char *staging;
static size_t packed_bytes, staging_bytes;

/* OpenCL needs shared virtual memory for pointers, which plait_alloc does not give. */
static plait_view allocated, shared_virtual, *buffer;

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

static void resize_slot(struct slot *slot, size_t bytes)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    if (slot->pages)
        munmap(slot->pages - page, slot->capacity + 2 * page);
    free(slot->copy);
    *slot = (struct slot){.capacity = round_up(bytes, page)};
    if (bytes == 0)
        return;
    char *map =
        mmap(NULL, slot->capacity + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (map == MAP_FAILED || mprotect(map + page, slot->capacity, PROT_READ | PROT_WRITE) != 0)
        give_up("cannot map guard pages");
    slot->pages = map + page;
    slot->copy = require_memory(slot->capacity);
}

static void resize_shared_virtual(size_t bytes)
{
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW), *memory = NULL;
    if (!loader)
        give_up(dlerror());
    void *(*svm_alloc)(void *, uint64_t, size_t, unsigned) = dlsym(loader, "clSVMAlloc");
    void (*svm_free)(void *, void *) = dlsym(loader, "clSVMFree");
    if (shared_virtual.data)
        svm_free(device.info->native_context, shared_virtual.data);
    if (bytes && !(memory = svm_alloc(device.info->native_context, CL_READ_WRITE, bytes, 0)))
        give_up("clSVMAlloc failed");
    shared_virtual = plait_vector(PLAIT_DEVICE_POINTER, PLAIT_I64, memory, (int64_t)bytes / 8);
    dlclose(loader);
}

void arena_begin(const struct device *on, bool pointers)
{
    target = on;
    buffer = pointers && on->info->memory == PLAIT_CL_MEM ? &shared_virtual : &allocated;
    slot_count = 0;
    packed_bytes = 0;
}

plait_memory arena_memory(bool on_host)
{
    if (on_host)
        return PLAIT_HOST;
    return buffer == &shared_virtual ? PLAIT_DEVICE_POINTER : target->info->memory;
}

static size_t span(const struct block *b)
{
    return b->margin_below + b->bytes + b->margin_above;
}

struct block *arena_take(size_t bytes, enum place place, size_t misalignment, bool on_host)
{
    if (slot_count == COUNT(slots))
        give_up("too many operands");
    struct slot *slot = &slots[slot_count++];
    struct block b = {.bytes = bytes, .margin_below = MARGIN, .margin_above = MARGIN};
    b.on_device = arena_memory(on_host) != PLAIT_HOST;
    if (place == INSIDE)
        b.margin_below += misalignment;
    else if (!b.on_device)
        *(place == AT_START ? &b.margin_below : &b.margin_above) = 0;
    else if (place == AT_END)
        b.margin_below += round_up(bytes, 64) - bytes;

    if (slot->capacity < span(&b))
        resize_slot(slot, span(&b) * 5 / 4);
    if (!slot->pages)
        give_up("a block has no margins");
    size_t at = b.margin_above ? b.margin_below : slot->capacity - bytes;
    b.data = slot->pages + at;
    b.before = slot->copy + at;
    /* In each type this is a large finite number, so a stray read spoils a sum. Blocks differ, so
     * a stray copy shows. */
    memset(b.data - b.margin_below, 0x70 + slot_count % 11, span(&b));
    if (b.on_device) {
        b.packed_at = packed_bytes + b.margin_below;
        packed_bytes += round_up(span(&b), MARGIN);
    }
    slot->block = b;
    return &slot->block;
}

void arena_commit(void)
{
    if (staging_bytes < packed_bytes) {
        free(staging);
        staging = require_memory(staging_bytes = 2 * packed_bytes);
    }
    if ((size_t)buffer->length * 8 >= packed_bytes)
        return;
    if (buffer == &shared_virtual) {
        resize_shared_virtual(packed_bytes);
        return;
    }
    if (allocated.data)
        require_ok(plait_free(device.ctx, &allocated));
    require_ok(plait_alloc(device.ctx, PLAIT_I64, (int64_t)packed_bytes / 8, &allocated));
}

plait_view arena_view(const struct block *block, plait_type type)
{
    if (!block->on_device)
        return plait_host(type, block->data, 0);
    plait_view view = plait_vector(buffer->memory, type, buffer->data, 0);
    if (view.memory == PLAIT_CL_MEM)
        view.offset = (int64_t)(block->packed_at / plait_type_size(type));
    else
        view.data = (char *)view.data + block->packed_at;
    return view;
}

static void transfer(bool up)
{
    if (packed_bytes == 0)
        return;
    plait_view here = plait_host(PLAIT_I64, staging, (int64_t)packed_bytes / 8);
    plait_view there = plait_slice(*buffer, 0, here.length, 1);
    require_ok(plait_transfer(device.ctx, up ? here : there, up ? there : here));
}

void arena_upload(void)
{
    for (int i = 0; i < slot_count; i++) {
        const struct block *b = &slots[i].block;
        memcpy(b->before - b->margin_below, b->data - b->margin_below, span(b));
        if (b->on_device)
            memcpy(staging + b->packed_at - b->margin_below, b->data - b->margin_below, span(b));
    }
    transfer(true);
}

void arena_download(void)
{
    transfer(false);
    for (int i = 0; i < slot_count; i++) {
        const struct block *b = &slots[i].block;
        if (b->on_device)
            memcpy(b->data - b->margin_below, staging + b->packed_at - b->margin_below, span(b));
    }
}

const struct block *arena_find_change(ptrdiff_t *offset)
{
    for (int i = 0; i < slot_count; i++) {
        const struct block *b = &slots[i].block;
        *offset = -(ptrdiff_t)b->margin_below;
        if (memcmp(b->data + *offset, b->before + *offset, span(b)) == 0)
            continue;
        while (b->data[*offset] == b->before[*offset])
            ++*offset;
        return b;
    }
    return NULL;
}

void arena_free(void)
{
    for (int i = 0; i < COUNT(slots); i++)
        resize_slot(&slots[i], 0);
    if (shared_virtual.data)
        resize_shared_virtual(0);
    if (allocated.data)
        require_ok(plait_free(device.ctx, &allocated));
    free(staging);
}
