#include "worker/device/glsl/declarations.h"

#include "core/base.h"
#include "worker/device/named_args.h"
#include "worker/device/numbers.h"

// The prelude has a set of macros for each, which start with its name.
static const struct {
    int bit;
    const char *name;
} VIEWS[] = {{ASSAY_WORDS, "WORD"}, {ASSAY_PAIRS, "PAIR"}, {ASSAY_PACKETS, "PACKET"}};

static int wanted_views(const AssayArg *arg) {
    const int chosen = arg->size & (ASSAY_WORDS | ASSAY_PAIRS | ASSAY_PACKETS);
    // Views that are missing are made from words, and words from packets.
    if (chosen)
        return chosen & ASSAY_PACKETS ? chosen : chosen | ASSAY_WORDS;
    const int size = assay_types[arg->tensor->type].size;
    if (size == 4)
        return ASSAY_WORDS | ASSAY_PACKETS;
    return size == 2 && arg->kind == ASSAY_ARG_OUTPUT ? ASSAY_WORDS | ASSAY_PAIRS : ASSAY_WORDS;
}

// The views of each argument, and how many those are in all.
typedef struct {
    int of[ASSAY_MAX_ARGS];
    int count;
} Views;

// Where the device has too few storage blocks, the last tensors do with words alone. Vulkan counts
// only their bindings.
static Views choose_views(const Device *device, const Launch *launch) {
    Views views = {0};
    for (int i = 0; i < launch->arg_count; i++) {
        views.of[i] = arg_is_tensor(&launch->args[i]) ? wanted_views(&launch->args[i]) : 0;
        views.count += __builtin_popcount((unsigned)views.of[i]);
    }
    const int64_t most =
        device->info.is_vulkan ? views.count : device->limits[LIMIT_STORAGE_BLOCKS];
    for (int i = launch->arg_count - 1; i >= 0 && views.count > most; i--) {
        if (__builtin_popcount((unsigned)views.of[i]) < 2)
            continue;
        views.count -= __builtin_popcount((unsigned)views.of[i]) - 1;
        views.of[i] = ASSAY_WORDS;
    }
    return views;
}

static void declare_tensor(char **text, const AssayArg *arg, int views, int binding) {
    const char *name = arg->uniform;
    const bool is_output = arg->kind == ASSAY_ARG_OUTPUT;
    const int shift = 2 - assay_types[arg->tensor->type].size / 2;
    for (int i = 0; i < ASSAY_COUNT(VIEWS); i++)
        if (views & VIEWS[i].bit)
            text_append(text, "", "%s_BLOCK(%s, %s, %d)\n", VIEWS[i].name,
                        is_output ? "READ_WRITE" : "readonly", name, binding);
    for (int i = 0; i < ASSAY_COUNT(VIEWS); i++) {
        const char *way = views & VIEWS[i].bit ? "" : "MIMIC_";
        text_append(text, "", "%s%s_READ(%s, %d)\n", way, VIEWS[i].name, name, shift);
        if (is_output)
            text_append(text, "", "%s%s_WRITE(%s, %d)\n", way, VIEWS[i].name, name, shift);
    }
    append_tensor_functions(text, arg);
    text_append(text, "", "%s_EXTRAS(%s)\n", named_arg_type(arg), name);
    if (is_output)
        text_append(text, "", "OUTPUT_EXTRAS(%s, %d)\n", name, shift);
}

static void declare_numbers(char **text, const AssayArg *arg) {
    const bool is_tensor = arg_is_tensor(arg);
    text_append(text, "", "%s %s%s;\n", is_tensor ? "ivec4" : named_arg_type(arg), arg->uniform,
                is_tensor ? "_layout" : "");
}

static int block_bytes(const Launch *launch) {
    int bytes = 0;
    for (const AssayArg *arg = launch->args; arg < launch->args + launch->arg_count; arg++) {
        const int count = arg_is_tensor(arg) ? 4 : arg->count;
        bytes = assay_round_up(bytes, 4 * room_of(count)) + 4 * count;
    }
    return bytes;
}

// lavapipe takes seconds to compile a shader whose loops are unrolled, and compiles it anew for
// each launch's uniforms. So it gets neither, unless a layer is there to check what a GPU would
// get.
static bool is_spared(const Device *device) {
    return device->info.is_software && !device->is_emulated;
}

static void declare_block(char **text, const Device *device, const Launch *launch) {
    const bool is_stored = is_spared(device);
    if (!is_stored && block_bytes(launch) <= device->limits[LIMIT_PUSH_BYTES])
        text_append(text, "", "layout(push_constant) uniform");
    else
        text_append(text, "", "layout(std140, binding = %d) %s", launch->arg_count,
                    is_stored ? "restrict readonly buffer" : "uniform");
    text_append(text, " ", "Arguments {\n");
    for (int i = 0; i < launch->arg_count; i++)
        declare_numbers(text, &launch->args[i]);
    text_append(text, "", "};\n");
}

static void declare_uniforms(char **text, const Launch *launch) {
    for (int i = 0; i < launch->arg_count; i++) {
        text_append(text, "", "layout(location = %d) uniform ", i);
        declare_numbers(text, &launch->args[i]);
    }
}

char *glsl_declarations(const Device *device, const Launch *launch) {
    char *text = text_format("#define MARKS_UNROLLING %d\n%s\n",
                             device->info.is_vulkan && !is_spared(device), launch->dialect);
    if (device->info.is_vulkan)
        declare_block(&text, device, launch);
    else
        declare_uniforms(&text, launch);
    const Views views = choose_views(device, launch);
    for (int i = 0, binding = 0; i < launch->arg_count; i++)
        if (arg_is_tensor(&launch->args[i]))
            declare_tensor(&text, &launch->args[i], views.of[i], binding++);
    return text;
}

int glsl_block_count(const Device *device, const Launch *launch) {
    return choose_views(device, launch).count;
}
