#include "benchmark/worker/network_handlers.h"

#include "benchmark/network/requests.h"
#include "benchmark/worker/clocks.h"
#include "benchmark/worker/layer_check.h"
#include "benchmark/worker/stand_ins.h"
#include "benchmark/worker/waking.h"
#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/test_case.h"
#include "worker/crash.h"
#include "worker/device/devices.h"
#include "worker/emulation.h"
#include "worker/notices.h"
#include "worker/problem.h"
#include "worker/registry.h"
#include "worker/threads.h"

#include <stdlib.h>

typedef struct {
    Instance instance;
    AssayTensor tensors[ASSAY_MAX_TENSORS];
    StandIns stand_ins;
    Call *call;
} Stage;

static struct {
    Device *device;
    Buffer **buffers;
    Stage **stages;
    int buffer_count, stage_count;
} network;

static void put_problem(Wire *reply, Verdict verdict) {
    const StrayAccess stray_access = buffers_take_stray_access();
    if (stray_access.buffer)
        problem_report(STATUS_FAILED, "goes outside %s", stray_access.buffer->name);
    verdict.status = problem_take(&verdict.errors);
    wire_verdict(reply, &verdict);
    verdict_free(&verdict);
}

static Buffer *buffer_at(int64_t index) {
    if (index < 0 || index >= network.buffer_count)
        die("the runner named a buffer that does not exist");
    return network.buffers[index];
}

static void fill_buffer(const Buffer *buffer, size_t offset, const void *bytes, size_t size) {
    memcpy(buffer->start + offset, bytes, size);
    if (buffer->handle)
        network.device->calls->write(buffer->handle, offset, bytes, size);
}

static char *handle_buffers(Wire *request, Wire *reply) {
    const char *absence;
    network.device = device_get(wire_get_text(request), &absence);
    for (int left = wire_get_int(request); left > 0; left--) {
        size_t size;
        WIRE(request, size);
        Buffer *buffer = buffer_acquire(network.device, size, 0, "a blob");
        APPEND(network.buffers, network.buffer_count, buffer);
    }
    put_problem(reply, (Verdict){0});
    return NULL;
}

static char *handle_write(Wire *request, Wire *reply) {
    Spot spot;
    WIRE(request, spot);
    const Buffer *buffer = buffer_at(spot.buffer);
    const void *bytes;
    size_t size;
    wire_block(request, &bytes, &size);
    fill_buffer(buffer, spot.offset, bytes, size);
    put_problem(reply, (Verdict){0});
    return NULL;
}

static char *handle_read(Wire *request, Wire *reply) {
    Spot spot;
    WIRE(request, spot);
    const Buffer *buffer = buffer_at(spot.buffer);
    size_t size;
    WIRE(request, size);
    if (buffer->handle)
        network.device->calls->read(buffer->handle, spot.offset, buffer->start + spot.offset, size);
    put_problem(reply, (Verdict){0});
    wire_block(reply, &(const void *){buffer->start + spot.offset}, &size);
    return NULL;
}

// Gives the tensor its memory. Returns its size in bytes if it is a constant.
static size_t place_tensor(Wire *request, const Kernel *kernel, AssayTensor *tensor) {
    Place place;
    const void *bytes;
    size_t size;
    WIRE(request, place);
    wire_block(request, &bytes, &size);
    const size_t room = (bytes ? size : assay_bytes(tensor)) + (size_t)kernel->row.overread;
    const Buffer *buffer = place.spot.buffer == OWN_MEMORY
                               ? buffer_acquire(network.device, room, 0, "its weights")
                               : buffer_at(place.spot.buffer);
    if (!buffer)
        return 0;
    if (bytes)
        fill_buffer(buffer, 0, bytes, size);
    tensor->data = buffer->start + place.spot.offset;
    tensor->stride = place.stride;
    tensor->plane_stride = place.plane_stride;
    tensor->batch_stride = place.batch_stride;
    tensor->buffer = buffer->handle;
    tensor->offset =
        buffer->handle ? (ptrdiff_t)place.spot.offset / assay_types[tensor->type].size : 0;
    return bytes ? size : 0;
}

static void count_allocations(const Call *call, Footprint *footprint) {
    for (const Allocation *allocation = call->allocations;
         allocation < call->allocations + call->allocation_count; allocation++) {
        const Buffer *buffer = allocation->buffer;
        if (!allocation->is_scratch)
            footprint->kept_bytes += (int64_t)allocation->size;
        else if (buffer->users == 1)
            footprint->scratch_bytes += buffer->end - buffer->start;
    }
}

static char *handle_layer(Wire *request, Wire *reply) {
    const TestCase *test_case = test_case_current();
    Stage *stage = allocate(1, sizeof *stage);
    APPEND(network.stages, network.stage_count, stage);
    stage->instance = test_case->instance;
    stage->stand_ins.device = network.device;
    const Kernel *kernel = registry_read_kernel(request, stage->instance.op);
    const int threads = wire_get_int(request);
    const Device *device = network.device;
    Footprint footprint = {.instructions = -1,
                           .is_emulated = emulation_active() || (device && device->is_emulated)};
    for (int i = 0; i < stage->instance.tensor_count; i++) {
        stage->tensors[i] = stage->instance.plan.tensors[i];
        if (!tensor_present(&stage->tensors[i]))
            continue;
        const size_t constant_bytes = place_tensor(request, kernel, &stage->tensors[i]);
        footprint.constant_bytes += (int64_t)constant_bytes;
        if (!problem_pending())
            stand_ins_add(&stage->stand_ins, kernel, &stage->tensors[i],
                          stage->instance.op->tensors[i].role, constant_bytes > 0);
    }
    Verdict verdict = {0};
    const int64_t start = clock_ns();
    const int64_t built_before = device ? device->build_ns : 0;
    if (!problem_pending())
        stage->call = call_prepare(kernel, network.device, &stage->instance, stage->tensors,
                                   emulation_active() ? 1 : threads, SCRATCH_FOR_ALL);
    verdict.phases.build = device ? device->build_ns - built_before : 0;
    verdict.phases.prepare = clock_ns() - start - verdict.phases.build;
    if (!problem_pending()) {
        count_allocations(stage->call, &footprint);
        stand_ins_fill(&stage->stand_ins);
        check_layer(stage->call, test_case, &verdict, &footprint);
        stand_ins_drain(&stage->stand_ins);
        footprint.is_padded = stage->stand_ins.count > 0;
    }
    verdict.infos = notes_take();
    put_problem(reply, verdict);
    WIRE(reply, footprint);
    return NULL;
}

// Layers hand their data on in dense buffers, so a whole pass pays for these copies.
static void take_inputs(const Stage *stage) {
    stand_ins_fill(&stage->stand_ins);
    images_carry(&stage->call->images, false);
}

static void give_outputs(const Stage *stage) {
    images_carry(&stage->call->images, true);
    stand_ins_drain(&stage->stand_ins);
}

static Lap time_layer(const Stage *stage) {
    const Call *call = stage->call;
    Sample sample = {0};
    take_inputs(stage);
    time_calls(call, 1, &sample);
    give_outputs(stage);
    notice_alive();
    const bool has_timer = sample_timer_agrees(&sample) && !call->has_host_steps;
    return (Lap){sample.host_time, has_timer ? sample.device_time : 0};
}

static Lap time_whole_pass(int first, int end) {
    const int64_t start = clock_ns();
    for (int i = first; i < end; i++) {
        take_inputs(network.stages[i]);
        call_repeat(network.stages[i]->call, 1);
        give_outputs(network.stages[i]);
    }
    if (network.device)
        network.device->calls->finish();
    return (Lap){clock_ns() - start};
}

static char *handle_pass(Wire *request, Wire *reply) {
    const int first = assay_clamp(wire_get_int(request), 0, network.stage_count);
    const int end = assay_clamp(wire_get_int(request), first, network.stage_count);
    const bool by_layer = wire_get_int(request);
    const int count = by_layer ? end - first : 1;
    Lap *laps = allocate((size_t)count + 1, sizeof *laps);
    crash_set_context("while it was timed");
    device_wake(network.device);
    threads_spin(true);
    if (first < end)
        threads_wake(network.stages[first]->call->base.threads);
    for (int i = 0; i < count; i++)
        laps[i] = by_layer ? time_layer(network.stages[first + i]) : time_whole_pass(first, end);
    threads_spin(false);
    put_problem(reply, (Verdict){0});
    wire_raw(reply, laps, (size_t)count * sizeof *laps);
    free(laps);
    return NULL;
}

const Handler NETWORK_HANDLERS[] = {
    {REQUEST_BUFFERS, handle_buffers}, {REQUEST_WRITE, handle_write}, {REQUEST_READ, handle_read},
    {REQUEST_LAYER, handle_layer},     {REQUEST_PASS, handle_pass},   {0},
};
