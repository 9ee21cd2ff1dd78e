#include "worker/device/devices.h"

#include "core/backend.h"
#include "core/base.h"
#include "worker/cpu.h"
#include "worker/crash.h"
#include "worker/device/gpu_nodes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const Backend *backend; // NULL until its device is first asked for
    const Runtime *runtime;
    char *absence;
    char *unused_gpus; // why the CPU stands in for them
    DeviceOffer offers[MAX_OFFERS];
    int offer_count;
    Device device;
} Slot;

static Slot slots[MAX_BACKENDS]; // by the backend's rank
static char *choice;

void device_register(const char *api, const Runtime *runtime) {
    for (const Backend *backend = BACKENDS; backend < BACKENDS_END; backend++)
        if (text_equal(backend->api, api))
            slots[backend - BACKENDS].runtime = runtime;
}

void device_choose(const char *text) {
    free(choice);
    choice = text ? text_copy(text) : NULL;
}

void device_add_capabilities(Device *device, int latest) {
    enum { FIRST_CAPABILITY = 30 };
    for (int capability = FIRST_CAPABILITY; capability <= latest; capability++)
        text_append(&device->extensions, " ", "sm_%d", capability);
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
        return text_format("this build has no %s", slot->backend->api);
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
        return text_format("no %s device matches --device=%s", slot->backend->api, choice);
    if (!best || (best->is_software && !choice))
        slot->unused_gpus = gpu_nodes_why_unused(slot->backend->api);
    if (!best)
        return text_format("no %s driver offers a device%s%s", slot->backend->api,
                           slot->unused_gpus ? "; " : "",
                           slot->unused_gpus ? slot->unused_gpus : "");
    Device *device = &slot->device;
    device->backend = slot->backend->name;
    device->info = (AssayGpuInfo){.is_software = best->is_software, .vendor = device->vendor};
    memcpy(device->name, best->name, sizeof device->name);
    // No API tells this.
    device->info.has_few_registers = strstr(best->name, "Mali") || strstr(best->name, "V3D");
    const char *fault = slot->runtime->open(best, device);
    device->info.max_group = (int)device->limits[LIMIT_GROUP];
    device->info.local_memory = (int)device->limits[LIMIT_LOCAL_MEMORY];
    return fault ? text_format("%s: %s", best->name, fault) : NULL;
}

static Slot *find_slot(const char *name) {
    const Backend *backend = backend_named(name);
    if (!backend_is_device(backend) || !text_equal(backend->name, name))
        return NULL;
    Slot *slot = &slots[backend - BACKENDS];
    if (!slot->backend) {
        slot->backend = backend;
        slot->absence = open_device(slot);
        crash_handlers_install(); // drivers built on LLVM install their own
    }
    return slot;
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
        if (slot->unused_gpus && !device->is_emulated)
            wire_put_fact(reply, "unused_gpus", "%s", slot->unused_gpus);
    }
    wire_put_text(reply, NULL);
    for (int i = 0; slot && i < slot->offer_count; i++)
        wire_put_text(reply, slot->offers[i].name);
    wire_put_text(reply, NULL);
}
