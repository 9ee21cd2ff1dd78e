// The OpenCL runtime: its devices, buffers and launches.
#include "worker/device/devices.h"

#include "worker/device/description.h"
#include "worker/device/device_limits.h"
#include "worker/device/opencl/arguments.h"
#include "worker/device/opencl/build.h"
#include "worker/device/opencl/images.h"
#include "worker/device/opencl/kernel_limits.h"
#include "worker/device/opencl/oclgrind.h"
#include "worker/problem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    cl_kernel kernel;
    char name[WORD_SIZE];
    size_t global[3], local[3];
    ArgumentObjects objects;
    char *excess; // the limit to blame if the launch is refused, or NULL
} Bound;

static void *create_buffer(size_t size) {
    cl_int error;
    cl_mem buffer = cl.CreateBuffer(opencl.context, CL_MEM_READ_WRITE, size, NULL, &error);
    opencl_succeeded(error, "a buffer");
    return buffer;
}

static void *create_view(void *buffer, size_t offset, size_t size) {
    cl_int error;
    cl_mem view = cl.CreateSubBuffer(buffer, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                     &(cl_buffer_region){offset, size}, &error);
    opencl_succeeded(error, "a part of a buffer");
    return view;
}

static void free_buffer(void *buffer) {
    cl.ReleaseMemObject(buffer);
}

static void write_buffer(void *buffer, size_t offset, const void *bytes, size_t size) {
    opencl_succeeded(
        cl.EnqueueWriteBuffer(opencl.queue, buffer, CL_TRUE, offset, size, bytes, 0, NULL, NULL),
        "an upload");
}

static void read_buffer(void *buffer, size_t offset, void *bytes, size_t size) {
    opencl_succeeded(
        cl.EnqueueReadBuffer(opencl.queue, buffer, CL_TRUE, offset, size, bytes, 0, NULL, NULL),
        "a download");
}

static void unbind(void *handle) {
    Bound *bound = handle;
    cl.ReleaseKernel(bound->kernel);
    opencl_release_arguments(&bound->objects);
    free(bound->excess);
    free(bound);
}

static void *bind(const Launch *launch) {
    if (!limits_allow_group(opencl.device, launch, launch->local))
        return NULL;
    cl_program program = device_program(opencl.device, launch, opencl_build);
    if (!program)
        return NULL;
    cl_int error;
    cl_kernel kernel = cl.CreateKernel(program, launch->entry, &error);
    if (error == CL_INVALID_KERNEL_NAME) {
        char names[1024] = "";
        cl.GetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL);
        for (char *at = names; (at = strchr(at, ';'));)
            *at = ' ';
        // A driver may give this error for a kernel that it has but cannot load.
        if (find_word(names, launch->entry) < 0)
            problem_report(launch_fault(launch), "%s: %s has no kernel named %s; it has: %s",
                           launch->entry_origin, launch->file_name, launch->entry, names);
    }
    if (!opencl_succeeded(error, "the kernel"))
        return NULL;
    Bound *bound = allocate(1, sizeof *bound);
    bound->kernel = kernel;
    snprintf(bound->name, sizeof bound->name, "%s", launch->entry);
    for (int i = 0; i < 3; i++) {
        bound->global[i] = (size_t)launch->global[i];
        bound->local[i] = (size_t)launch->local[i];
    }
    // It is all zeros unless the source has reqd_work_group_size.
    if (!bound->local[0])
        cl.GetKernelWorkGroupInfo(kernel, opencl.id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                  sizeof bound->local, bound->local, NULL);
    opencl_set_arguments(kernel, launch, &bound->objects);
    const int local[] = {(int)bound->local[0], (int)bound->local[1], (int)bound->local[2]};
    if (!problem_pending())
        opencl_check_limits(kernel, launch, local);
    if (!problem_pending())
        bound->excess = opencl_doubt_limits(kernel, launch, local);
    return bound;
}

static void describe(const Launch *launch, void *bound, char **description) {
    opencl_describe_kernel(((const Bound *)bound)->kernel, description);
    char *log = opencl_remarks(launch);
    describe_log(description, log);
    free(log);
}

static void copy_buffer(void *dst, void *src, size_t size, bool stamped) {
    cl_event *event = opencl_next_event("copy", stamped);
    const cl_int error = cl.EnqueueCopyBuffer(opencl.queue, src, dst, 0, 0, size, 0, NULL, event);
    opencl_queued(error, "a copy", event);
}

static void enqueue(void *handle, bool stamped) {
    const Bound *bound = handle;
    cl_event *event = opencl_next_event(bound->name, stamped);
    const cl_int error =
        cl.EnqueueNDRangeKernel(opencl.queue, bound->kernel, 3, NULL, bound->global,
                                bound->local[0] ? bound->local : NULL, 0, NULL, event);
    if (bound->excess && (error == CL_INVALID_WORK_GROUP_SIZE || error == CL_OUT_OF_RESOURCES))
        problem_report(STATUS_SKIPPED, "%s", bound->excess);
    else if (error == CL_INVALID_WORK_GROUP_SIZE || error == CL_INVALID_WORK_ITEM_SIZE)
        problem_report(STATUS_FAILED,
                       "OpenCL refused the launch: %s, with a global size of %zux%zux%zu and a "
                       "local size of %zux%zux%zu",
                       opencl_error_name(error), bound->global[0], bound->global[1],
                       bound->global[2], bound->local[0], bound->local[1], bound->local[2]);
    opencl_queued(error, "the launch", event);
}

static void finish(void) {
    opencl_succeeded(cl.Finish(opencl.queue), "to finish the work");
    if (opencl.device->checks_bounds)
        oclgrind_check_log();
}

static int stop_timer(Stamp stamps[MAX_STAMPS]) {
    finish();
    return opencl_take_stamps(stamps);
}

static char *load(void) {
    static const char *const NAMES[] = {CL_FUNCTIONS(LIBRARY_NAME) NULL};
    return library_load("libOpenCL.so.1 libOpenCL.so libGLES_mali.so libPVROCL.so", NAMES, &cl);
}

static int list_devices(DeviceOffer offers[MAX_OFFERS]) {
    cl_platform_id platforms[MAX_OFFERS];
    cl_uint platform_count = 0;
    cl.GetPlatformIDs(MAX_OFFERS, platforms, &platform_count);
    int count = 0;
    for (cl_uint i = 0; i < platform_count && i < MAX_OFFERS; i++) {
        cl_device_id ids[MAX_OFFERS];
        cl_uint id_count = 0;
        cl.GetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_OFFERS, ids, &id_count);
        for (cl_uint j = 0; j < id_count && count < MAX_OFFERS; j++) {
            DeviceOffer *offer = &offers[count++];
            cl_device_type type = 0;
            cl.GetDeviceInfo(ids[j], CL_DEVICE_TYPE, sizeof type, &type, NULL);
            *offer = (DeviceOffer){.is_software = type & CL_DEVICE_TYPE_CPU, .handle = ids[j]};
            cl.GetDeviceInfo(ids[j], CL_DEVICE_NAME, sizeof offer->name, offer->name, NULL);
        }
    }
    return count;
}

// To be freed.
static char *list_extensions(void) {
    size_t size = 0;
    cl.GetDeviceInfo(opencl.id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *list = allocate(size + 1, 1);
    cl.GetDeviceInfo(opencl.id, CL_DEVICE_EXTENSIONS, size, list, NULL);
    return list;
}

static const char *open_device(const DeviceOffer *offer, Device *device) {
    enum { NVIDIA_MAJOR = 0x4000, NVIDIA_MINOR }; // of the compute capability
    opencl.device = device;
    opencl.id = offer->handle;
    device->checks_bounds = device->is_emulated = strstr(device->name, "Oclgrind") != NULL;
    if (device->checks_bounds)
        oclgrind_capture_log();
    cl_int error;
    opencl.context = cl.CreateContext(NULL, 1, &opencl.id, NULL, NULL, &error);
    if (error == CL_SUCCESS)
        opencl.queue =
            cl.CreateCommandQueue(opencl.context, opencl.id, CL_QUEUE_PROFILING_ENABLE, &error);
    if (error != CL_SUCCESS)
        return "OpenCL gives no context or no queue for it";
    cl.GetDeviceInfo(opencl.id, CL_DEVICE_VENDOR, sizeof device->vendor, device->vendor, NULL);
    cl.GetDeviceInfo(opencl.id, CL_DRIVER_VERSION, sizeof device->driver, device->driver, NULL);
    device->extensions = list_extensions();
    if (find_word(device->extensions, "cl_nv_device_attribute_query") >= 0)
        device_add_capabilities(device, (int)(10 * opencl_device_number(NVIDIA_MAJOR) +
                                              opencl_device_number(NVIDIA_MINOR)));
    device->info.queue = opencl.queue;
    device->info.units = (int)opencl_device_number(CL_DEVICE_MAX_COMPUTE_UNITS);
    device->max_buffer = opencl_device_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    opencl_read_limits(device);
    // Only the embedded profile may lack these.
    const uint64_t abilities = opencl_device_number(CL_DEVICE_SINGLE_FP_CONFIG);
    device->arithmetic = (Arithmetic){.rounds_otherwise = !(abilities & CL_FP_ROUND_TO_NEAREST),
                                      .loses_nan = !(abilities & CL_FP_INF_NAN)};
    static const DeviceCalls CALLS = {.create_buffer = create_buffer,
                                      .free_buffer = free_buffer,
                                      .write = write_buffer,
                                      .read = read_buffer,
                                      .copy = copy_buffer,
                                      .bind = bind,
                                      .unbind = unbind,
                                      .enqueue = enqueue,
                                      .finish = finish,
                                      .start_timer = opencl_start_stamps,
                                      .stop_timer = stop_timer,
                                      .create_view = create_view,
                                      .create_image = opencl_create_image,
                                      .free_image = free_buffer,
                                      .copy_image = opencl_copy_image,
                                      .describe = describe};
    device->calls = &CALLS;
    return NULL;
}

ASSAY_ON_LOAD(register_runtime) {
    static const Runtime RUNTIME = {load, list_devices, open_device};
    device_register("OpenCL", &RUNTIME);
}
