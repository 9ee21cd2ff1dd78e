// The guarded memory that a kernel asks for.
#include "worker/call.h"

#include "core/base.h"
#include "worker/problem.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, FIRST_CANARY = 0xFFA5 };

// Canaries stand in for the unmapped pages that a device lacks. This many bytes keep a view as well
// aligned as any driver asks.
enum { DEVICE_MARGIN = 4096 };

// The bytes of canary after an allocation. Host memory ends at an unmapped page, so it needs only
// what alignment leaves.
static size_t tail_size(const Device *device, size_t size) {
    if (device)
        return device->checks_bounds ? 0 : DEVICE_MARGIN + size % 2;
    return (ALIGNMENT - size % ALIGNMENT) % ALIGNMENT;
}

// PoCL cannot make an image of a view, or copy one to an image.
static bool can_be_view(const Binding *binding, const char *name) {
    for (int i = 0; binding && i < binding->step_count; i++) {
        const BoundStep *step = &binding->steps[i];
        for (const BoundArg *arg = step->args; arg < step->args + step->arg_count; arg++)
            if (arg->passing == PASS_IMAGE && arg->memory >= 0 &&
                text_equal(binding->memories[arg->memory].name, name))
                return false;
    }
    return binding && name;
}

// Those before it. On a device they need a view, which only a manifest's memory gets.
static size_t head_size(const Call *call, const Device *device, const char *name) {
    if (!device)
        return call->sharing == SCRATCH_AFTER_GUARD ? 0 : ALIGNMENT;
    const bool has_views = device->calls->create_view && !device->checks_bounds;
    return has_views && can_be_view(call->kernel->binding, name) ? DEVICE_MARGIN : 0;
}

static int count_like(const Call *call, bool is_scratch) {
    int count = 0;
    for (int i = 0; i < call->allocation_count; i++)
        count += call->allocations[i].is_scratch == is_scratch;
    return count;
}

static uint64_t scratch_key(const Call *call, const Device *device, size_t head, size_t size) {
    const uint64_t place = 1 + (uint64_t)count_like(call, true);
    // A device that checks bounds has buffers of exact sizes.
    if (call->sharing == SCRATCH_FOR_ALL && !(device && device->checks_bounds))
        return place;
    const size_t layout[] = {head, size};
    const bool is_shared = call->sharing == SCRATCH_FOR_LIKE || call->sharing == SCRATCH_FOR_ALL;
    return is_shared ? hash_bytes(place, layout, sizeof layout) : 0;
}

// It is NaN in F16 and in F32, so that a read of it shows. It differs from one memory
// to the next, so that a copy from past one's end to past another's shows too.
static uint16_t choose_canary(const Call *call, bool is_scratch) {
    const int place = 2 * count_like(call, is_scratch) + is_scratch;
    return (uint16_t)(FIRST_CANARY + place % 64);
}

// Canaries on one side of an allocation, by their distance from its start.
typedef struct {
    ptrdiff_t first;
    size_t size;
} Margin;

static Margin head_of(const Allocation *allocation) {
    return (Margin){-(ptrdiff_t)allocation->head, allocation->head};
}

static Margin tail_of(const Allocation *allocation) {
    return (Margin){(ptrdiff_t)allocation->size,
                    tail_size(allocation->buffer->device, allocation->size)};
}

static char canary_byte(const Allocation *allocation, ptrdiff_t place) {
    return (char)(allocation->canary >> (place & 1) * 8);
}

static void paint_margin(const Allocation *allocation, Margin margin) {
    const Buffer *buffer = allocation->buffer;
    char *start = allocation->data + margin.first;
    for (size_t i = 0; i < margin.size; i++)
        start[i] = canary_byte(allocation, margin.first + (ptrdiff_t)i);
    if (buffer->handle && margin.size > 0)
        buffer->device->calls->write(buffer->handle, (size_t)(start - buffer->start), start,
                                     margin.size);
}

static bool margin_is_intact(const Allocation *allocation, Margin margin) {
    const Buffer *buffer = allocation->buffer;
    char *start = allocation->data + margin.first;
    if (buffer->handle && margin.size > 0)
        buffer->device->calls->read(buffer->handle, (size_t)(start - buffer->start), start,
                                    margin.size);
    for (size_t i = 0; i < margin.size; i++)
        if (start[i] != canary_byte(allocation, margin.first + (ptrdiff_t)i))
            return false;
    return true;
}

Allocation *call_allocate(Call *call, Device *device, size_t size, bool is_scratch,
                          const char *name) {
    const size_t head = head_size(call, device, name);
    const size_t tail = tail_size(device, size);
    const uint64_t key = is_scratch ? scratch_key(call, device, head, size) : 0;
    const char *kind = is_scratch ? "its scratch memory" : "its kept memory";
    Buffer *buffer = buffer_acquire(device, head + size + tail, key, name ? name : kind);
    if (!buffer)
        return NULL;
    const bool is_at_start = device || call->sharing == SCRATCH_AFTER_GUARD;
    Allocation allocation = {.buffer = buffer,
                             .data = is_at_start ? buffer->start + head : buffer->end - tail - size,
                             .size = size,
                             .is_scratch = is_scratch,
                             .head = head,
                             .canary = choose_canary(call, is_scratch),
                             .handle = buffer->handle};
    if (device && head > 0)
        allocation.handle = device->calls->create_view(buffer->handle, head, size + tail);
    paint_margin(&allocation, head_of(&allocation));
    paint_margin(&allocation, tail_of(&allocation));
    APPEND(call->allocations, call->allocation_count, allocation);
    return &call->allocations[call->allocation_count - 1];
}

void call_free_allocations(Call *call) {
    for (int i = 0; i < call->allocation_count; i++) {
        const Allocation *allocation = &call->allocations[i];
        if (allocation->handle && allocation->head > 0)
            allocation->buffer->device->calls->free_buffer(allocation->handle);
        buffer_release(allocation->buffer);
        free(allocation->tensor);
    }
    free(call->allocations);
}

static void *allocate_on_host(AssayCall *call, size_t bytes, bool is_scratch) {
    const Allocation *allocation = call_allocate(call_of(call), NULL, bytes, is_scratch, NULL);
    if (!allocation)
        die_out_of_memory();
    return allocation->data;
}

void *assay_keep(AssayCall *call, size_t bytes) {
    return memset(allocate_on_host(call, bytes, false), 0, bytes);
}

void *assay_scratch(AssayCall *call, size_t bytes) {
    return allocate_on_host(call, bytes, true);
}

void allocation_poison(const Allocation *allocation, int byte) {
    memset(allocation->data, byte, allocation->size);
    if (allocation->handle)
        allocation->buffer->device->calls->write(allocation->handle, 0, allocation->data,
                                                 allocation->size);
}

void call_poison_scratch(const Call *call, int byte) {
    for (int i = 0; i < call->allocation_count; i++)
        if (call->allocations[i].is_scratch)
            allocation_poison(&call->allocations[i], byte);
}

void call_check_allocations(const Call *call) {
    for (int i = 0; i < call->allocation_count; i++) {
        const Allocation *allocation = &call->allocations[i];
        if (!margin_is_intact(allocation, head_of(allocation)))
            problem_report(STATUS_FAILED, "writes before the start of %s",
                           allocation->buffer->name);
        if (!margin_is_intact(allocation, tail_of(allocation)))
            problem_report(STATUS_FAILED, "writes past the end of %s", allocation->buffer->name);
    }
}
