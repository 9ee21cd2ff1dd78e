// Finds, chooses and opens the device of each backend.
#ifndef ASSAY_WORKER_DEVICE_DEVICES_H
#define ASSAY_WORKER_DEVICE_DEVICES_H

#include "worker/device/device.h"

// Devices of one backend, in the order that --device counts them.
typedef struct {
    char name[256];
    bool is_software;
    void *handle;
} DeviceOffer;

enum { MAX_OFFERS = 32 };

// `list` returns how many there are. `load` and `open` return NULL, or why they could not.
typedef struct {
    char *(*load)(void);
    int (*list)(DeviceOffer offers[MAX_OFFERS]);
    const char *(*open)(const DeviceOffer *offer, Device *device);
} Runtime;

// Each runtime calls this as the worker loads, with the `api` of its backend's row.
void device_register(const char *api, const Runtime *runtime);

// An index or part of a name; NULL prefers a GPU.
void device_choose(const char *text);

// Opens the backend's device on first use. Returns NULL for a backend in host memory, and also,
// with `absence` set, for one that has no device here.
Device *device_get(const char *backend, const char **absence);

void device_probe(const char *backend, Wire *reply);

// An NVIDIA GPU has the features of all before it: sm_86 gives sm_80 too.
void device_add_capabilities(Device *device, int latest);

#endif
