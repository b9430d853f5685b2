#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct device device, cpu;

static plait_view vectors[256];
static int vector_count;

void give_up(const char *cause)
{
    CHECK_FAIL("cannot go on: %s", cause);
    exit(check_summary());
}

void require_ok(plait_status status)
{
    if (status != PLAIT_OK)
        give_up(plait_last_error());
}

void *require_memory(size_t bytes)
{
    void *memory = calloc(bytes ? bytes : 1, 1);
    if (!memory)
        give_up("out of memory");
    return memory;
}

static struct device open_one(const char *name)
{
    struct device d = {.name = name, .fused = true};
    plait_status status = plait_open(name, &d.ctx);
    if (status == PLAIT_ERR_NO_DEVICE || status == PLAIT_ERR_UNSUPPORTED)
        check_skip_all("%s", plait_last_error());
    require_ok(status);
    d.info = plait_get_info(d.ctx);
    d.is_cpu = !strcmp(d.info->backend, "cpu");
#ifdef __x86_64__
    d.fused = !d.is_cpu || strcmp(d.info->isa, "baseline") != 0;
#endif
    return d;
}

void device_open(const char *name)
{
    device = open_one(name);
    cpu = device.is_cpu ? device : open_one("cpu");
    const char *isa = getenv("PLAIT_ISA");
    if (isa && *isa && strcmp(isa, cpu.info->isa) != 0)
        give_up("the CPU does not use the ISA in PLAIT_ISA");
    printf("device %s: %s, %s\n", name, device.info->name, device.info->isa);
    fflush(stdout);
}

void device_open_from(int argc, char **argv)
{
    if (argc != 1 && (argc != 3 || strcmp(argv[1], "--device") != 0)) {
        fprintf(stderr, "usage: %s [--device NAME]\n", argv[0]);
        exit(2);
    }
    device_open(argc == 3 ? argv[2] : "cpu");
}

int device_finish(void)
{
    free_vectors();
    if (!device.is_cpu)
        plait_close(cpu.ctx);
    plait_close(device.ctx);
    return check_summary();
}

bool device_matches_cpu(void)
{
    return !device.is_cpu && cpu.fused;
}

plait_view new_vector(plait_type type, int64_t length)
{
    if (vector_count == COUNT(vectors))
        give_up("too many vectors");
    require_ok(plait_alloc(device.ctx, type, length, &vectors[vector_count]));
    return vectors[vector_count++];
}

plait_view put_bytes(plait_type type, int64_t length, const void *elements)
{
    plait_view vector = new_vector(type, length);
    require_ok(plait_transfer(device.ctx, plait_host(type, elements, length), vector));
    return vector;
}

/* A step of 0 repeats one value. */
static plait_view put_stepping(plait_type type, int64_t length, const struct number *values,
                               int step)
{
    void *elements = require_memory(length * plait_type_size(type));
    for (int64_t i = 0; i < length; i++)
        store_number(type, elements, i, values[i * step]);
    plait_view vector = put_bytes(type, length, elements);
    free(elements);
    return vector;
}

plait_view put_numbers(plait_type type, int64_t length, const struct number *values)
{
    return put_stepping(type, length, values, 1);
}

plait_view put_filled(plait_type type, int64_t length, double value)
{
    return put_stepping(type, length, &(struct number){value, 0}, 0);
}

void free_vectors(void)
{
    while (vector_count > 0)
        require_ok(plait_free(device.ctx, &vectors[--vector_count]));
}

void get_numbers(plait_view vector, struct number *values)
{
    void *elements = require_memory(vector.length * plait_type_size(vector.type));
    plait_view host = plait_host(vector.type, elements, vector.length);
    require_ok(plait_transfer(device.ctx, vector, host));
    for (int64_t i = 0; i < vector.length; i++)
        values[i] = load_number(vector.type, elements, i);
    free(elements);
}

struct number get_number(plait_view vector, int64_t i)
{
    struct number value = {0, 0};
    plait_view element = plait_at(vector, i);
    element.inc = 1;
    get_numbers(element, &value);
    return value;
}
