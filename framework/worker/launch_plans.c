// The public launch plans, on top of a Device.
#include <assay/gpu.h>

#include "core/backend.h"
#include "core/base.h"
#include "core/tensor.h"
#include "worker/call.h"
#include "worker/device/named_args.h"
#include "worker/problem.h"
#include "worker/registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROW_GROUP = 256 };

// The least that GLES 3.1 guarantees.
enum { LEAST_GLES_GROUP = 128, MAX_GROUPS = 65535 };

AssayGpuInfo assay_gpu_info(const AssayCall *call) {
    const Device *device = call_of(call)->device;
    AssayGpuInfo info = device ? device->info : (AssayGpuInfo){.vendor = ""};
    if (call_of(call)->max_group > 0)
        info.max_group = call_of(call)->max_group;
    return info;
}

bool assay_gpu_has(const AssayCall *call, const char *feature) {
    const Device *device = call_of(call)->device;
    return device && find_word(device->extensions, feature) >= 0;
}

static int count_args(const AssayLaunch *launch) {
    int count = 0;
    while (count < ASSAY_MAX_ARGS && launch->args[count].kind != ASSAY_ARG_END)
        count++;
    return count;
}

static bool has_named_args(const AssayLaunch *launch) {
    for (int i = 0; i < count_args(launch); i++)
        if (launch->args[i].kind == ASSAY_ARG_INPUT || launch->args[i].kind == ASSAY_ARG_OUTPUT)
            return true;
    return false;
}

static bool asks_for_cuda(const AssayLaunch *launch) {
    for (int i = 0; i < count_args(launch); i++)
        if (launch->args[i].kind == ASSAY_ARG_TILE_MAP ||
            launch->args[i].kind == ASSAY_ARG_WINDOW_MAP)
            return true;
    return launch->shared_bytes != 0;
}

enum { FILE_NAME_SIZE = 2 * WORD_SIZE };

static const char SHARED_SUFFIX[] = ".gpu";

static const char *find_file(const AssayCall *call, const char *stem, const char *suffix,
                             char name[FILE_NAME_SIZE]) {
    if (!suffix)
        return NULL;
    snprintf(name, FILE_NAME_SIZE, "%s%s", stem, suffix);
    return registry_file(name, call_of(call)->kernel);
}

// A row for all devices may have been written when there were fewer.
static bool has_other_language(const AssayCall *call, const char *stem) {
    char name[FILE_NAME_SIZE];
    for (const Backend *backend = BACKENDS; backend < BACKENDS_END; backend++)
        if (backend_is_device(backend) && find_file(call, stem, backend->suffix, name))
            return true;
    return false;
}

// The file of the device's own language, unless `may_share` and another serves it too.
static const char *find_source(const AssayCall *call, const char *stem, bool may_share,
                               char name[FILE_NAME_SIZE]) {
    const Backend *backend = backend_named(call_of(call)->device->backend);
    const char *const suffixes[] = {may_share ? SHARED_SUFFIX : NULL, backend->suffix,
                                    may_share ? backend->borrows : NULL};
    for (int i = 0; i < ASSAY_COUNT(suffixes); i++) {
        const char *source = find_file(call, stem, suffixes[i], name);
        if (source)
            return source;
    }
    if (backend->borrows && has_other_language(call, stem))
        problem_report(STATUS_SKIPPED, "it has no source for %s, which would be %s%s",
                       backend->name, stem, backend->suffix);
    else if (may_share)
        problem_report(STATUS_FAILED, "no file named %s%s or %s%s is embedded", stem, SHARED_SUFFIX,
                       stem, backend->suffix);
    else
        problem_report(STATUS_FAILED, "no file named %s is embedded", name);
    return "";
}

static char *join_sources(const AssayCall *call, const char *stems, bool may_share) {
    char name[FILE_NAME_SIZE];
    char *joined = text_copy("");
    for (char stem[WORD_SIZE]; next_word(&stems, stem);)
        text_append(&joined, "", "%s\n", find_source(call, stem, may_share, name));
    return joined;
}

static void record_launch(AssayCall *call, const AssayLaunch *plan, int span) {
    if (!call_of(call)->device) {
        problem_report(STATUS_FAILED, "only a kernel for a device can launch");
        return;
    }
    const bool is_named = has_named_args(plan);
    if (is_named && !named_args_are_sound(plan->args, count_args(plan)))
        return;
    if ((plan->global[0] | plan->global[1] | plan->global[2]) < 0) {
        problem_report(STATUS_FAILED,
                       "the launch plan: it asks for a negative number of work-items");
        return;
    }
    if (asks_for_cuda(plan) && !call_of(call)->device->info.is_cuda) {
        problem_report(STATUS_FAILED,
                       "the launch plan: only CUDA takes tile maps and shared_bytes");
        return;
    }
    char file_name[FILE_NAME_SIZE];
    char *uses = join_sources(call, plan->uses, is_named);
    Launch launch = {.prelude = find_source(call, "prelude", true, file_name),
                     .uses = uses,
                     .file_name = file_name,
                     .entry = plan->entry,
                     .args = plan->args,
                     .arg_count = count_args(plan),
                     .shared_bytes = plan->shared_bytes,
                     .entry_origin = "the launch plan",
                     .args_origin = "the launch plan",
                     .uniforms_origin = "the launch plan",
                     .push_origin = "the launch plan"};
    launch.dialect = is_named ? find_source(call, "dialect", true, file_name) : NULL;
    launch.source = find_source(call, plan->source, is_named, file_name);
    for (int i = 0; i < 3; i++) {
        launch.local[i] = assay_max(plan->local[i], 1);
        launch.global[i] = assay_round_up(assay_max(plan->global[i], 1), launch.local[i]);
    }
    char *defines =
        text_format("#define ENTRY_%s 1\n#define SPAN %d\n#define LOCAL_X %d\n"
                    "#define LOCAL_Y %d\n#define LOCAL_Z %d\n",
                    plan->entry, span, launch.local[0], launch.local[1], launch.local[2]);
    const Arithmetic arithmetic = call_of(call)->device->arithmetic;
    text_append(&defines, "", "#define ROUNDS_TO_NEAREST %d\n#define FLUSHES_HALVES %d\n",
                !arithmetic.rounds_otherwise, arithmetic.flushes_halves);
    text_append(&defines, "", "#define HAS_SM_72 %d\n#define HAS_SM_90 %d\n",
                assay_gpu_has(call, "sm_72"), assay_gpu_has(call, "sm_90"));
    if (arithmetic.keeps_infinities_if_asked)
        text_append(&defines, "", "#define ASKS_FOR_INFINITIES\n");
    for (int i = 0; i < ASSAY_COUNT(plan->defines) && plan->defines[i].name; i++)
        text_append(&defines, "", "#define %s %d\n", plan->defines[i].name, plan->defines[i].value);
    launch.defines = defines;
    call_add_launch(call_of(call), &launch);
    free(uses);
    free(defines);
}

void assay_gpu_launch(AssayCall *call, const AssayLaunch *launch) {
    record_launch(call, launch, 1);
}

void assay_gpu_launch_rows(AssayCall *call, const AssayLaunch *launch, AssayShape shape, int span) {
    AssayLaunch plan = *launch;
    assay_add_arg(&plan,
                  has_named_args(launch) ? assay_shape("shape", shape) : assay_arg_shape(shape));
    const int rows = assay_rows(shape);
    const int group = assay_tuned(call, "Group", assay_gpu_group(call, ROW_GROUP));
    // Only two local sizes, since each costs a build.
    const int across = launch->local[0] > 0 ? launch->local[0] : 32;
    plan.local[0] = rows == 1 ? group : assay_clamp(assay_tuned(call, "Across", across), 1, group);
    plan.local[1] = group / plan.local[0];
    plan.global[0] = assay_ceil_div(shape.width, span);
    plan.global[2] = assay_ceil_div(rows, MAX_GROUPS * plan.local[1]);
    plan.global[1] = assay_ceil_div(rows, plan.global[2]);
    record_launch(call, &plan, span);
}

void assay_gpu_map(AssayCall *call, const AssayLaunch *launch, int span) {
    AssayShape shape = launch->args[0].tensor->shape;
    if (assay_is_dense(launch->args[0].tensor) && assay_is_dense(launch->args[1].tensor) &&
        assay_elements(shape) / (size_t)span < (size_t)MAX_GROUPS * LEAST_GLES_GROUP)
        shape = (AssayShape){(int)assay_elements(shape), 1, 1, 1};
    assay_gpu_launch_rows(call, launch, shape, span);
}

void assay_gpu_host_step(AssayCall *call, void (*step)(const AssayCall *call)) {
    call_add_host_step(call_of(call), step);
}

void assay_gpu_queue_step(AssayCall *call, void (*step)(const AssayCall *call)) {
    call_add_queue_step(call_of(call), step);
}

void *assay_gpu_address(const AssayCall *call, const AssayTensor *tensor) {
    const Device *device = call_of(call)->device;
    if (!device || !device->calls->address || !tensor->buffer)
        return NULL;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is no address of the host's
    return (void *)(device->calls->address(tensor->buffer) + tensor_byte_offset(tensor));
}

static const AssayTensor *allocate_tensor(AssayCall *call, AssayType type, AssayShape shape,
                                          const void *dense_data) {
    static const AssayTensor NO_ROOM = {.shape = {1, 1, 1, 1}};
    // A source gets a tensor's strides as ints.
    const double elements = (double)shape.width * shape.height * shape.channels * shape.batches;
    if (elements > INT32_MAX) {
        assay_skip(call, "a buffer of %.0f elements is past the reach of an index", elements);
        return &NO_ROOM;
    }
    AssayTensor tensor = assay_tensor(type, shape);
    const size_t bytes = tensor_pad_rows_to_words(&tensor);
    Device *device = call_of(call)->device;
    Allocation *allocation = call_allocate(call_of(call), device, bytes, !dense_data, NULL);
    if (!allocation)
        return &NO_ROOM;
    tensor.data = allocation->data;
    tensor.buffer = allocation->handle;
    if (dense_data) {
        AssayTensor source = assay_tensor(type, shape);
        source.data = (void *)dense_data;
        memset(tensor.data, 0, bytes);
        tensor_copy(&tensor, &source);
        device->calls->write(tensor.buffer, 0, tensor.data, bytes);
    }
    allocation->tensor = duplicate(&tensor, sizeof tensor);
    return allocation->tensor;
}

const AssayTensor *assay_gpu_scratch(AssayCall *call, AssayType type, AssayShape shape) {
    return allocate_tensor(call, type, shape, NULL);
}

const AssayTensor *assay_gpu_keep(AssayCall *call, AssayType type, AssayShape shape,
                                  const void *dense_data) {
    return allocate_tensor(call, type, shape, dense_data);
}

void assay_gpu_transfer(const AssayCall *call, const AssayTensor *dst, const AssayTensor *src) {
    const DeviceCalls *device = call_of(call)->device->calls;
    const AssayTensor *remote = dst->buffer ? dst : src;
    const size_t offset = tensor_byte_offset(remote);
    if (assay_is_dense(dst) && assay_is_dense(src)) {
        if (remote == dst)
            device->write(dst->buffer, offset, src->data, assay_bytes(src));
        else
            device->read(src->buffer, offset, dst->data, assay_bytes(src));
        return;
    }
    // Each transfer waits for the device, so the rows travel together, with what lies between them.
    AssayTensor staged = *remote;
    staged.data = allocate(tensor_span(remote), 1);
    device->read(remote->buffer, offset, staged.data, tensor_span(remote));
    tensor_copy(remote == dst ? &staged : dst, remote == dst ? src : &staged);
    if (remote == dst)
        device->write(dst->buffer, offset, staged.data, tensor_span(remote));
    free(staged.data);
}
