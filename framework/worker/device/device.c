#include "worker/device/device.h"

#include "config.h"
#include "core/base.h"
#include "worker/cpu.h"
#include "worker/crash.h"
#include "worker/problem.h"
#include "worker/serve.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *backend, *api;
    const Runtime *runtime;
    bool tried;
    char *absence;
    DeviceOffer offers[MAX_OFFERS];
    int offer_count;
    Device device;
} Slot;

#if HAVE_OPENCL
#define OPENCL_IF_BUILT &OPENCL_RUNTIME
#else
#define OPENCL_IF_BUILT NULL
#endif
#if HAVE_GLES
#define GLES_IF_BUILT &GLES_RUNTIME
#else
#define GLES_IF_BUILT NULL
#endif

static Slot slots[] = {
    {.backend = "CL", .api = "OpenCL", .runtime = OPENCL_IF_BUILT},
    {.backend = "GLES", .api = "GLES", .runtime = GLES_IF_BUILT},
};
static char *choice;

void device_choose(const char *text) {
    free(choice);
    choice = text ? text_copy(text) : NULL;
}

static bool is_chosen(const Slot *slot, int index) {
    if (!choice)
        return true;
    // A long number, such as 4090, is part of a name.
    if (strlen(choice) <= 2 && strspn(choice, "0123456789") == strlen(choice))
        return strtol(choice, NULL, 10) == index;
    return strcasestr(slot->offers[index].name, choice) != NULL;
}

static char *open_device(Slot *slot) {
    if (!slot->runtime)
        return text_format("this build has no %s", slot->api);
    char *absence = slot->runtime->load();
    if (absence)
        return absence;
    slot->offer_count = slot->runtime->list(slot->offers);
    const DeviceOffer *best = NULL;
    for (int i = 0; i < slot->offer_count; i++) {
        const DeviceOffer *offer = &slot->offers[i];
        if (is_chosen(slot, i) && (!best || (best->is_software && !offer->is_software)))
            best = offer;
    }
    if (!best && slot->offer_count > 0)
        return text_format("no %s device matches --device=%s", slot->api, choice);
    if (!best)
        return text_format("no %s driver offers a device", slot->api);
    Device *device = &slot->device;
    device->backend = slot->backend;
    device->info = (AssayGpuInfo){.is_software = best->is_software, .vendor = device->vendor};
    memcpy(device->name, best->name, sizeof device->name);
    const char *fault = slot->runtime->open(best, device);
    return fault ? text_format("%s: %s", best->name, fault) : NULL;
}

static Slot *find_slot(const char *backend) {
    for (int i = 0; i < ASSAY_COUNT(slots); i++) {
        Slot *slot = &slots[i];
        if (!text_equal(slot->backend, backend))
            continue;
        if (!slot->tried) {
            slot->tried = true;
            slot->absence = open_device(slot);
            crash_handlers_install(); // drivers built on LLVM install their own
        }
        return slot;
    }
    return NULL;
}

Device *device_get(const char *backend, const char **absence) {
    Slot *slot = find_slot(backend);
    *absence = slot ? slot->absence : NULL;
    return slot && !slot->absence ? &slot->device : NULL;
}

void device_probe(const char *backend, Wire *reply) {
    const Slot *slot = find_slot(backend);
    char *unable = cpu_why_unable(&(AssayKernel){.backend = backend});
    wire_put_text(reply, slot ? slot->absence : unable);
    free(unable);
    if (slot && !slot->absence) {
        const Device *device = &slot->device;
        const char *kind = device->info.is_software ? "software" : "GPU";
        wire_put_fact(reply, "name", "%s", device->name);
        wire_put_fact(reply, "vendor", "%s", device->vendor);
        wire_put_fact(reply, "driver", "%s", device->driver);
        wire_put_fact(reply, "kind", "%s", device->is_emulated ? "emulated" : kind);
    }
    wire_put_text(reply, NULL);
    for (int i = 0; slot && i < slot->offer_count; i++)
        wire_put_text(reply, slot->offers[i].name);
    wire_put_text(reply, NULL);
}

void tensor_layout_vector(const AssayTensor *tensor, int32_t vector[4]) {
    vector[0] = (int32_t)tensor->offset;
    vector[1] = (int32_t)tensor->stride;
    vector[2] = (int32_t)tensor->plane_stride;
    vector[3] = (int32_t)tensor->batch_stride;
}

typedef struct {
    uint64_t key;
    Program program;
} CachedProgram;

void *device_program(Device *device, const Launch *launch, ProgramBuilder *build) {
    static CachedProgram *cache;
    static int cache_count;
    // Sources live as long as the worker, so their addresses identify them.
    const void *const identity[] = {device, launch->source};
    uint64_t key = hash_text(hash_bytes(0, identity, sizeof identity), launch->defines);
    key = hash_text(key, launch->flags ? launch->flags : "");
    int index = 0;
    while (index < cache_count && cache[index].key != key)
        index++;
    if (index == cache_count) {
        const int64_t start = clock_ns();
        APPEND(cache, cache_count, ((CachedProgram){key, build(launch)}));
        device->build_ns += clock_ns() - start;
        crash_handlers_install();
        serve_pulse();
    }
    const Program *program = &cache[index].program;
    if (!program->handle)
        problem_report(launch_fault(launch), "%s does not compile:\n%s", launch->file_name,
                       program->log);
    return program->handle;
}
