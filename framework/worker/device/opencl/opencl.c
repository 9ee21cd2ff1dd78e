// The OpenCL runtime.
#include "worker/device/devices.h"

#include "core/base.h"
#include "core/tensor.h"
#include "worker/device/opencl/oclgrind.h"
#include "worker/device/opencl/opencl_functions.h"
#include "worker/device/opencl/translate.h"
#include "worker/device/programs.h"
#include "worker/problem.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// An image argument is filled from its tensor's buffer before a checked run.
typedef struct {
    cl_mem image;
    AssayTensor tensor;
    bool is_output;
} Image;

typedef struct {
    cl_kernel kernel;
    char name[WORD_SIZE];
    size_t global[3], local[3];
    Image *images;
    int image_count;
} Bound;

static ClFunctions cl;
static Device *self;
static cl_device_id device_id;
static cl_context context;
static cl_command_queue queue;
static bool timing;
static cl_event events[MAX_STAMPS];
static const char *event_names[MAX_STAMPS];
static int event_count;

static const char *error_name(cl_int error) {
#define NAMED(code) \
    { code, #code }
    static const struct {
        cl_int code;
        const char *name;
    } NAMES[] = {
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
        NAMED(CL_OUT_OF_RESOURCES),
        NAMED(CL_OUT_OF_HOST_MEMORY),
        NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
        NAMED(CL_INVALID_VALUE),
        NAMED(CL_INVALID_COMMAND_QUEUE),
        NAMED(CL_INVALID_MEM_OBJECT),
        NAMED(CL_INVALID_IMAGE_SIZE),
        NAMED(CL_INVALID_BUILD_OPTIONS),
        NAMED(CL_INVALID_KERNEL_NAME),
        NAMED(CL_INVALID_ARG_VALUE),
        NAMED(CL_INVALID_ARG_SIZE),
        NAMED(CL_INVALID_KERNEL_ARGS),
        NAMED(CL_INVALID_WORK_GROUP_SIZE),
        NAMED(CL_INVALID_WORK_ITEM_SIZE),
        NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
        NAMED(CL_INVALID_OPERATION),
        NAMED(CL_INVALID_BUFFER_SIZE),
    };
#undef NAMED
    for (int i = 0; i < ASSAY_COUNT(NAMES); i++)
        if (NAMES[i].code == error)
            return NAMES[i].name;
    return "an error";
}

static bool succeeded(cl_int error, const char *action) {
    if (error != CL_SUCCESS)
        problem_report(STATUS_FAILED, "OpenCL refused %s: %s (%d)", action, error_name(error),
                       error);
    return error == CL_SUCCESS;
}

static void *create_buffer(size_t size) {
    cl_int error;
    cl_mem buffer = cl.CreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &error);
    succeeded(error, "a buffer");
    return buffer;
}

static void free_buffer(void *buffer) {
    cl.ReleaseMemObject(buffer);
}

static void write_buffer(void *buffer, size_t offset, const void *bytes, size_t size) {
    succeeded(cl.EnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, size, bytes, 0, NULL, NULL),
              "an upload");
}

static void read_buffer(void *buffer, size_t offset, void *bytes, size_t size) {
    succeeded(cl.EnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, bytes, 0, NULL, NULL),
              "a download");
}

static char *whole_source(const Launch *launch) {
    if (!launch->prelude)
        return text_format("%s%s", launch->defines, launch->source);
    char *body =
        text_format("%s#line 1 \"%s\"\n%s", launch->uses, launch->file_name, launch->source);
    char *translated = launch->dialect ? translate_to_opencl(launch, body) : NULL;
    char *text =
        text_format("%s%s\n%s", launch->defines, launch->prelude, translated ? translated : body);
    free(translated);
    free(body);
    return text;
}

static Program build(const Launch *launch) {
    char *text = whole_source(launch);
    cl_int error;
    cl_program program = cl.CreateProgramWithSource(context, 1, (const char **)&text, NULL, &error);
    free(text);
    char *flags = text_format("-cl-kernel-arg-info %s", launch->flags ? launch->flags : "");
    if (error == CL_SUCCESS)
        error = cl.BuildProgram(program, 1, &device_id, flags, NULL, NULL);
    free(flags);
    if (error == CL_SUCCESS)
        return (Program){.handle = program};
    size_t size = 0;
    cl.GetProgramBuildInfo(program, device_id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size + 1, 1);
    cl.GetProgramBuildInfo(program, device_id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    cl.ReleaseProgram(program);
    if (!*text_trim(log))
        text_append(&log, "", "%s", error_name(error));
    return (Program){.log = log};
}

static cl_int set_numbers(cl_kernel kernel, cl_uint index, const AssayArg *arg) {
    char packed[sizeof arg->numbers] = {0};
    for (int i = 0; i < arg->count; i++) {
        const int64_t whole = arg->number_kind == ASSAY_FLOATING ? 0 : (int64_t)arg->numbers[i];
        if (arg->number_kind != ASSAY_FLOATING)
            memcpy(packed + (ptrdiff_t)i * arg->size, &whole, (size_t)arg->size);
        else
            assay_store(arg->size == 4 ? ASSAY_F32 : ASSAY_F64, packed, i, arg->numbers[i]);
    }
    // A vector of three takes the room of four.
    const size_t count = arg->count == 3 ? 4 : (size_t)arg->count;
    return cl.SetKernelArg(kernel, index, count * (size_t)arg->size, packed);
}

static uint64_t device_number(cl_device_info key) {
    uint64_t number = 0;
    cl.GetDeviceInfo(device_id, key, sizeof number, &number, NULL);
    return number;
}

static cl_int set_image(Bound *bound, cl_uint index, const AssayTensor *tensor) {
    static const cl_channel_type CHANNEL_TYPES[ASSAY_TYPE_COUNT] = {
        CL_UNSIGNED_INT8, CL_SIGNED_INT16, CL_UNSIGNED_INT16, CL_SIGNED_INT32, CL_UNSIGNED_INT32,
        CL_HALF_FLOAT,    CL_FLOAT,        CL_UNSIGNED_INT8,  CL_SIGNED_INT8,
    };
    const cl_image_format format = {CL_R, CHANNEL_TYPES[tensor->type]};
    const cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                       .image_width = (size_t)tensor->shape.width,
                                       .image_height = (size_t)assay_rows(tensor->shape)};
    // NVIDIA's driver makes an image past its own limits, and fails at the launch.
    const uint64_t widest = device_number(CL_DEVICE_IMAGE2D_MAX_WIDTH);
    const uint64_t highest = device_number(CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    if (description.image_width > widest || description.image_height > highest) {
        problem_report(STATUS_SKIPPED, "the device's images are at most %" PRIu64 "x%" PRIu64,
                       widest, highest);
        return CL_INVALID_IMAGE_SIZE;
    }
    cl_int error;
    Image image = {cl.CreateImage(context, CL_MEM_READ_WRITE, &format, &description, NULL, &error),
                   *tensor, false};
    if (error != CL_SUCCESS) {
        problem_report(STATUS_SKIPPED, "the device cannot make this image: %s", error_name(error));
        return error;
    }
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_READ_ONLY;
    cl.GetKernelArgInfo(bound->kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access,
                        &access, NULL);
    image.is_output = access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    APPEND(bound->images, bound->image_count, image);
    return cl.SetKernelArg(bound->kernel, index, sizeof(cl_mem), &image.image);
}

static cl_int set_argument(Bound *bound, cl_uint index, const AssayArg *arg) {
    if (arg->kind == ASSAY_ARG_NUMBERS)
        return set_numbers(bound->kernel, index, arg);
    if (arg->kind == ASSAY_ARG_LOCAL)
        return cl.SetKernelArg(bound->kernel, index, (size_t)arg->size, NULL);
    if (arg->kind == ASSAY_ARG_IMAGE)
        return set_image(bound, index, arg->tensor);
    cl_mem buffer = arg->tensor ? arg->tensor->buffer : NULL;
    const cl_int error = cl.SetKernelArg(bound->kernel, index, sizeof(cl_mem), &buffer);
    if (arg->kind == ASSAY_ARG_BUFFER || !arg->tensor || error != CL_SUCCESS)
        return error;
    int32_t layout[4];
    tensor_layout_vector(arg->tensor, layout);
    return cl.SetKernelArg(bound->kernel, index + 1, sizeof layout, layout);
}

// The driver checks only an argument's size, so a number could pass for a pointer, or an int for a
// float.
static bool suits_parameter(const Bound *bound, cl_uint index, const AssayArg *arg, char *type,
                            size_t type_size) {
    if (cl.GetKernelArgInfo(bound->kernel, index, CL_KERNEL_ARG_TYPE_NAME, type_size, type, NULL))
        return true;
    const bool is_memory = strchr(type, '*') || strncmp(type, "image", 5) == 0;
    if (arg->kind != ASSAY_ARG_NUMBERS || is_memory)
        return (arg->kind != ASSAY_ARG_NUMBERS) == is_memory;
    const bool is_real = strncmp(type, "float", 5) == 0 || strncmp(type, "double", 6) == 0;
    const bool is_whole = find_word("char uchar short ushort int uint long ulong", type) >= 0;
    return arg->number_kind == ASSAY_FLOATING ? !is_whole : !is_real;
}

static void set_arguments(Bound *bound, const Launch *launch) {
    cl_uint wanted = 0;
    cl.GetKernelInfo(bound->kernel, CL_KERNEL_NUM_ARGS, sizeof wanted, &wanted, NULL);
    cl_uint given = 0;
    for (int i = 0; i < launch->arg_count; i++)
        given += arg_is_tensor(&launch->args[i]) ? 2 : 1;
    if (given != wanted)
        problem_report(launch_fault(launch), "%s: %s takes %u arguments, and %u are given",
                       launch->args_origin, launch->entry, wanted, given);
    for (cl_uint i = 0, index = 0; (int)i < launch->arg_count && !problem_pending(); i++) {
        const AssayArg *arg = &launch->args[i];
        char type[128] = "another type";
        if ((!launch->prelude && !suits_parameter(bound, index, arg, type, sizeof type)) ||
            set_argument(bound, index, arg) != CL_SUCCESS)
            problem_report(launch_fault(launch),
                           "%s: argument %u does not suit %s, which takes %s there",
                           launch->args_origin, i + 1, launch->entry, type);
        index += arg_is_tensor(arg) ? 2 : 1;
    }
}

static void unbind(void *handle) {
    Bound *bound = handle;
    for (int i = 0; i < bound->image_count; i++)
        cl.ReleaseMemObject(bound->images[i].image);
    cl.ReleaseKernel(bound->kernel);
    free(bound->images);
    free(bound);
}

static void *bind(const Launch *launch) {
    cl_program program = device_program(self, launch, build);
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
    if (!succeeded(error, "the kernel"))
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
        cl.GetKernelWorkGroupInfo(kernel, device_id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                  sizeof bound->local, bound->local, NULL);
    set_arguments(bound, launch);
    return bound;
}

static void copy_images(const void *launch, bool back) {
    const Bound *bound = launch;
    for (int i = 0; i < bound->image_count; i++) {
        const Image *image = &bound->images[i];
        const AssayTensor *tensor = &image->tensor;
        const size_t offset = (size_t)tensor->offset * (size_t)assay_types[tensor->type].size;
        const size_t origin[3] = {0};
        const size_t region[3] = {(size_t)tensor->shape.width, (size_t)assay_rows(tensor->shape),
                                  1};
        if (!back)
            succeeded(cl.EnqueueCopyBufferToImage(queue, tensor->buffer, image->image, offset,
                                                  origin, region, 0, NULL, NULL),
                      "a copy to an image");
        else if (image->is_output)
            succeeded(cl.EnqueueCopyImageToBuffer(queue, image->image, tensor->buffer, origin,
                                                  region, offset, 0, NULL, NULL),
                      "a copy from an image");
    }
}

// Where to put the next command's event, or NULL. The caller counts it once the command is queued.
static cl_event *next_event(const char *name, bool stamped) {
    if (!stamped || !timing)
        return NULL;
    // When they run out, the last stamp still marks the end.
    if (event_count == MAX_STAMPS)
        cl.ReleaseEvent(events[--event_count]);
    event_names[event_count] = name;
    return &events[event_count];
}

static void copy_buffer(void *dst, void *src, size_t size, bool stamped) {
    cl_event *event = next_event("copy", stamped);
    const cl_int error = cl.EnqueueCopyBuffer(queue, src, dst, 0, 0, size, 0, NULL, event);
    event_count += succeeded(error, "a copy") && event;
}

static void enqueue(void *handle, bool stamped) {
    const Bound *bound = handle;
    cl_event *event = next_event(bound->name, stamped);
    if (!timing)
        copy_images(bound, false);
    const cl_int error =
        cl.EnqueueNDRangeKernel(queue, bound->kernel, 3, NULL, bound->global,
                                bound->local[0] ? bound->local : NULL, 0, NULL, event);
    if (error == CL_INVALID_WORK_GROUP_SIZE || error == CL_INVALID_WORK_ITEM_SIZE)
        problem_report(STATUS_FAILED,
                       "OpenCL refused the launch: %s, with a global size of %zux%zux%zu and a "
                       "local size of %zux%zux%zu",
                       error_name(error), bound->global[0], bound->global[1], bound->global[2],
                       bound->local[0], bound->local[1], bound->local[2]);
    event_count += succeeded(error, "the launch") && event;
    if (!timing)
        copy_images(bound, true);
}

static void finish(void) {
    succeeded(cl.Finish(queue), "to finish the work");
    if (self->checks_bounds)
        oclgrind_check_log();
}

static void start_timer(void) {
    timing = true;
}

static int64_t event_time(cl_event event, cl_profiling_info moment) {
    cl_ulong time = 0;
    cl.GetEventProfilingInfo(event, moment, sizeof time, &time, NULL);
    return (int64_t)time;
}

static int stop_timer(Stamp stamps[MAX_STAMPS]) {
    finish();
    const int count = event_count;
    for (int i = 0; i < count; i++) {
        stamps[i] = (Stamp){event_names[i], event_time(events[i], CL_PROFILING_COMMAND_START),
                            event_time(events[i], CL_PROFILING_COMMAND_END)};
        cl.ReleaseEvent(events[i]);
    }
    event_count = 0;
    timing = false;
    return count;
}

static char *load(void) {
    static const char *const NAMES[] = {CL_FUNCTIONS(LIBRARY_NAME) NULL};
    return library_load("libOpenCL.so.1", NAMES, &cl);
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

static const char *open_device(const DeviceOffer *offer, Device *device) {
    self = device;
    device_id = offer->handle;
    device->checks_bounds = device->is_emulated = strstr(device->name, "Oclgrind") != NULL;
    if (device->checks_bounds)
        oclgrind_capture_log();
    cl_int error;
    context = cl.CreateContext(NULL, 1, &device_id, NULL, NULL, &error);
    if (error == CL_SUCCESS)
        queue = cl.CreateCommandQueue(context, device_id, CL_QUEUE_PROFILING_ENABLE, &error);
    if (error != CL_SUCCESS)
        return "OpenCL gives no context or no queue for it";
    cl.GetDeviceInfo(device_id, CL_DEVICE_VENDOR, sizeof device->vendor, device->vendor, NULL);
    cl.GetDeviceInfo(device_id, CL_DRIVER_VERSION, sizeof device->driver, device->driver, NULL);
    device->info.queue = queue;
    device->max_buffer = device_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    device->info.max_group = (int)device_number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    device->info.local_memory = (int)device_number(CL_DEVICE_LOCAL_MEM_SIZE);
    static const DeviceCalls CALLS = {.create_buffer = create_buffer,
                                      .free_buffer = free_buffer,
                                      .write = write_buffer,
                                      .read = read_buffer,
                                      .copy = copy_buffer,
                                      .bind = bind,
                                      .unbind = unbind,
                                      .enqueue = enqueue,
                                      .finish = finish,
                                      .start_timer = start_timer,
                                      .stop_timer = stop_timer,
                                      .copy_images = copy_images};
    device->calls = &CALLS;
    return NULL;
}

ASSAY_ON_LOAD(register_runtime) {
    static const Runtime RUNTIME = {load, list_devices, open_device};
    device_register("OpenCL", &RUNTIME);
}
