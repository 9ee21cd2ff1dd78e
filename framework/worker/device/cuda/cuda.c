// The CUDA runtime: its devices, on the driver's API.
#include "worker/device/devices.h"

#include "worker/device/cuda/clock.h"
#include "worker/device/cuda/compiler.h"
#include "worker/device/cuda/launches.h"
#include "worker/device/cuda/memory.h"
#include "worker/device/cuda/queue.h"
#include "worker/device/cuda/sanitizer.h"
#include "worker/device/library.h"

#include <stdio.h>
#include <stdlib.h>

static int device_ids[MAX_OFFERS];

static char *load(void) {
    static const char *const NAMES[] = {CUDA_FUNCTIONS(CUDA_NAME) NULL};
    static const char *const LATER_NAMES[] = {CUDA_LATER_FUNCTIONS(CUDA_NAME) NULL};
    char *fault = library_load(CUDA_DRIVER, NAMES, &cu);
    if (fault)
        return fault;
    free(library_load(CUDA_DRIVER, LATER_NAMES, &cu_later));
    const CudaResult error = cu.Init(0);
    return error ? text_format("CUDA does not start: %s", cuda_error_name(error)) : compiler_load();
}

static int list_devices(DeviceOffer offers[MAX_OFFERS]) {
    int count = 0;
    cu.DeviceGetCount(&count);
    count = assay_min(count, MAX_OFFERS);
    for (int i = 0; i < count; i++) {
        device_ids[i] = i;
        offers[i] = (DeviceOffer){.handle = &device_ids[i]};
        cu.DeviceGetName(offers[i].name, sizeof offers[i].name, i);
    }
    return count;
}

static void describe(Device *device) {
    int version = 0;
    cu.DriverGetVersion(&version);
    char *compiler = compiler_name();
    snprintf(device->vendor, sizeof device->vendor, "NVIDIA Corporation");
    snprintf(device->driver, sizeof device->driver, "CUDA %d.%d, sm_%d, %s", version / 1000,
             version % 1000 / 10, cuda.capability, compiler);
    free(compiler);
    // Later GPUs lack the feature that ends in "a".
    device->extensions = compiler_has_own_instructions(cuda.capability)
                             ? text_format("sm_%da", cuda.capability)
                             : text_copy("");
    device_add_capabilities(device, cuda.capability);
    device->info.is_cuda = true;
    device->info.units = cuda_device_number(CUDA_MULTIPROCESSORS);
    cu.DeviceTotalMem(&device->max_buffer, cuda.id);
    device->limits[LIMIT_GROUP] = cuda_device_number(CUDA_MAX_THREADS_PER_BLOCK);
    for (int axis = 0; axis < 3; axis++)
        device->limits[LIMIT_GROUP_X + axis] = cuda_device_number(CUDA_MAX_BLOCK_X + axis);
    device->limits[LIMIT_LOCAL_MEMORY] = cuda_device_number(CUDA_MAX_STATIC_SHARED_MEMORY);
}

static const char *open_device(const DeviceOffer *offer, Device *device) {
    cuda.device = device;
    cuda.id = *(const int *)offer->handle;
    cuda.capability =
        10 * cuda_device_number(CUDA_CAPABILITY_MAJOR) + cuda_device_number(CUDA_CAPABILITY_MINOR);
    if (!cuda_device_number(CUDA_HAS_VIRTUAL_MEMORY))
        return "its driver cannot map memory, which the guards round tensors need";
    // Libraries such as cuBLAS use this context too. The stream keeps order with the default one.
    CudaHandle context;
    CudaResult error = cu.DevicePrimaryCtxRetain(&context, cuda.id);
    error = error ? error : cu.CtxSetCurrent(context);
    error = error ? error : cu.StreamCreate(&cuda.stream, 0);
    if (error)
        return cuda_error_name(error);
    device->info.queue = cuda.stream;
    device->is_emulated = sanitizer_open_log();
    describe(device);
    static const DeviceCalls CALLS = {.create_buffer = cuda_create_buffer,
                                      .free_buffer = cuda_free_buffer,
                                      .write = cuda_write_buffer,
                                      .read = cuda_read_buffer,
                                      .create_view = cuda_create_view,
                                      .create_end_view = cuda_create_end_view,
                                      .address = cuda_address,
                                      .read_clock = cuda_read_clock,
                                      .copy = cuda_copy_buffer,
                                      .bind = cuda_bind,
                                      .bind_step = cuda_bind_step,
                                      .unbind = cuda_unbind,
                                      .enqueue = cuda_enqueue_bound,
                                      .finish = cuda_finish,
                                      .flush = cuda_flush,
                                      .start_timer = cuda_start_timer,
                                      .stop_timer = cuda_stop_timer,
                                      .describe = cuda_describe};
    device->calls = &CALLS;
    return NULL;
}

ASSAY_ON_LOAD(register_runtime) {
    static const Runtime RUNTIME = {load, list_devices, open_device};
    device_register("CUDA", &RUNTIME);
}
