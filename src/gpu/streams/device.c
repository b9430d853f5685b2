/* Opens the devices of CUDA and HIP, makes them current, and translates their errors. */
#include "gpu/streams/device.h"

#include <stdio.h>
#include <string.h>

plait_status pl_stream_check(const struct stream_vendor *vendor, unsigned error, const char *call)
{
    if (error == GPU_SUCCESS)
        return PLAIT_OK;
    const char *name = NULL, *text = NULL;
    vendor->spell_error(error, &name, &text);
    bool explains = text && !(name && strcmp(name, text) == 0);
    bool capture = error >= GPU_CAPTURE_UNSUPPORTED && error <= GPU_CAPTURE_WRONG_THREAD;
    plait_status status = capture ? PLAIT_ERR_UNSUPPORTED : PLAIT_ERR_DEVICE;
    return pl_fail(error == GPU_OUT_OF_MEMORY ? PLAIT_ERR_MEMORY : status, "%s failed: %s (%u)%s%s",
                   call, name ? name : "error", error, explains ? ": " : "", explains ? text : "");
}

void pl_stream_enter(struct stream_device *device, bool relax)
{
    struct stream_scope *scope = &device->scope;
    scope->depth++;
    if (!scope->entered)
        scope->previous = device->vendor->enter(device);
    scope->entered = true;
    if (relax && !scope->relaxed) {
        scope->capture_mode = GPU_MODE_RELAXED;
        scope->relaxed = device->api->exchange_mode(&scope->capture_mode) == GPU_SUCCESS;
    }
}

plait_status pl_stream_leave(struct stream_device *device, plait_status status)
{
    struct stream_scope *scope = &device->scope;
    if (--scope->depth > 0)
        return status;
    if (scope->relaxed)
        device->api->exchange_mode(&scope->capture_mode);
    if (scope->entered)
        device->vendor->leave(scope->previous);
    *scope = (struct stream_scope){0};
    return status;
}

bool pl_stream_capturing(struct gpu_device *device)
{
    struct stream_device *d = as_streams(device);
    pl_stream_enter(d, false);
    if (!d->scope.asked) {
        unsigned state = GPU_NOT_CAPTURING, error = d->api->is_capturing(d->stream, &state);
        /* The legacy stream counts while a stream that it would wait for is captured. */
        d->scope.capturing =
            error == GPU_SUCCESS ? state != GPU_NOT_CAPTURING : error == GPU_CAPTURE_IMPLICIT;
        d->scope.asked = true;
    }
    bool capturing = d->scope.capturing;
    pl_stream_leave(d, PLAIT_OK);
    return capturing;
}

plait_status pl_stream_count(const struct stream_vendor *vendor, int *count)
{
    plait_status status = vendor->load();
    if (status != PLAIT_OK)
        return status;
    /* No GPU, a toolkit's stub, and a kernel module of another version all fail here. */
    int found = 0;
    if (STREAM_CALL(vendor, init, 0) != PLAIT_OK ||
        STREAM_CALL(vendor, count_devices, &found) != PLAIT_OK) {
        char cause[256];
        snprintf(cause, sizeof cause, "%s", plait_last_error());
        return pl_fail(PLAIT_ERR_NO_DEVICE, "there is no usable %s device: %s", vendor->name,
                       cause);
    }
    if (found == 0)
        return pl_fail(PLAIT_ERR_NO_DEVICE, "the %s driver has no device", vendor->name);
    *count = found;
    return PLAIT_OK;
}

static plait_status describe(struct stream_device *device)
{
    const struct stream_vendor *vendor = device->vendor;
    struct gpu_device *base = &device->base;
    int l2 = 0, pageable = 0;
    const struct {
        unsigned what;
        int *value;
    } attributes[] = {{vendor->attributes.l2_bytes, &l2},
                      {vendor->attributes.reaches_pageable, &pageable},
                      {vendor->attributes.max_group, &base->max_group},
                      {vendor->attributes.units, &base->info.units}};
    base->info = (plait_info){.backend = vendor->backend,
                              .name = device->name,
                              .isa = device->isa,
                              .has_f64 = 1,
                              .has_pointers = 1,
                              .memory = PLAIT_DEVICE_POINTER};
    size_t memory = 0;
    plait_status status = STREAM_CALL(vendor, get_device, &device->id, device->index);
    for (size_t i = 0; status == PLAIT_OK && i < sizeof attributes / sizeof *attributes; i++)
        status = STREAM_CALL(vendor, device_attribute, attributes[i].value, attributes[i].what,
                             device->id);
    if (status == PLAIT_OK)
        status = STREAM_CALL(vendor, device_name, device->name, sizeof device->name, device->id);
    if (status == PLAIT_OK)
        status = STREAM_CALL(vendor, device_memory, &memory, device->id);
    if (status == PLAIT_OK)
        status = STREAM_CALL(vendor, version, &device->version);
    if (status == PLAIT_OK)
        status = vendor->attach(device);
    if (status != PLAIT_OK)
        return status;

    const struct rtc_compiler *compiler = &device->compiler;
    _Static_assert(RTC_MAX_OPTIONS == 4, "each is a part of the identity");
    snprintf(device->identity, sizeof device->identity, "%s; %s; %s driver %d; %s %s %s %s %s",
             device->name, device->isa, vendor->name, device->version, compiler->release,
             compiler->options[0], compiler->options[1], compiler->options[2],
             compiler->options[3]);
    base->identity = device->identity;
    base->argument_bytes = 4096; /* more only from CUDA 12.1 */
    base->swaps_64 = true;
    base->maps_mailboxes = true;
    base->info.cache_bytes[1] = l2;
    base->info.max_alloc_bytes = (int64_t)memory;
    device->reaches_pageable = pageable;
    return PLAIT_OK;
}

void pl_stream_close(struct gpu_device *device)
{
    struct stream_device *d = as_streams(device);
    if (d->side) {
        pl_stream_enter(d, true);
        d->api->destroy_stream(d->side);
        pl_stream_leave(d, PLAIT_OK);
    }
    if (d->vendor->detach)
        d->vendor->detach(d);
    free(d->retired.data);
    free(d);
}

plait_status pl_stream_open(const struct stream_vendor *vendor, int index,
                            struct gpu_device **device)
{
    int count = 0;
    plait_status status = pl_stream_count(vendor, &count);
    if (status != PLAIT_OK)
        return status;
    if (index < 0 || index >= count)
        return pl_fail(PLAIT_ERR_NO_DEVICE, "there is no device %s:%d; the last is %s:%d",
                       vendor->backend, index, vendor->backend, count - 1);
    struct stream_device *d = calloc(1, sizeof *d);
    if (!d)
        return pl_fail(PLAIT_ERR_MEMORY, "out of host memory");
    d->vendor = vendor;
    d->api = vendor->api;
    d->index = index;
    status = describe(d);
    if (status == PLAIT_OK) {
        pl_stream_enter(d, true);
        status = pl_stream_leave(d, STREAM_CALL(vendor, create_stream, &d->side, GPU_NON_BLOCKING));
    }
    if (status != PLAIT_OK) {
        pl_stream_close(&d->base);
        return status;
    }
    *device = &d->base;
    return PLAIT_OK;
}
