#include "worker/device/cuda/compiler.h"

#include "worker/device/cuda/stand_in_headers.h"
#include "worker/device/library.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

typedef struct NvrtcProgram *Nvrtc;

// clang-format off
#define NVRTC_FUNCTIONS(F) \
    F(Version, int *major, int *minor) \
    F(GetNumSupportedArchs, int *count) \
    F(GetSupportedArchs, int *capabilities) \
    F(CreateProgram, Nvrtc *program, const char *text, const char *name, int header_count, \
      const char *const *headers, const char *const *header_names) \
    F(DestroyProgram, Nvrtc *program) \
    F(AddNameExpression, Nvrtc program, const char *expression) \
    F(CompileProgram, Nvrtc program, int count, char *const *options) \
    F(GetLoweredName, Nvrtc program, const char *expression, const char **symbol) \
    F(GetProgramLogSize, Nvrtc program, size_t *size) \
    F(GetProgramLog, Nvrtc program, char *log) \
    F(GetCUBINSize, Nvrtc program, size_t *size) \
    F(GetCUBIN, Nvrtc program, char *cubin) \
    F(GetPTXSize, Nvrtc program, size_t *size) \
    F(GetPTX, Nvrtc program, char *ptx)
// clang-format on
#define NVRTC_POINTER(name, ...) int (*(name))(__VA_ARGS__);
#define NVRTC_NAME(name, ...) "nvrtc" #name,

static struct { NVRTC_FUNCTIONS(NVRTC_POINTER) } nvrtc;

// From this GPU and this NVRTC on, a suffix "a" adds the instructions that only one GPU has.
enum { FIRST_WITH_OWN_INSTRUCTIONS = 90, FIRST_MAJOR_WITH_THEM = 12 };

char *compiler_load(void) {
    static const char *const NAMES[] = {NVRTC_FUNCTIONS(NVRTC_NAME) NULL};
    return library_load("libnvrtc.so.13 libnvrtc.so.12 libnvrtc.so.11.2 libnvrtc.so", NAMES,
                        &nvrtc);
}

char *compiler_name(void) {
    int major = 0;
    int minor = 0;
    nvrtc.Version(&major, &minor);
    return text_format("NVRTC %d.%d", major, minor);
}

// The latest that the compiler knows, up to this one; or 0.
static int nearest_capability(int capability) {
    int count = 0;
    nvrtc.GetNumSupportedArchs(&count);
    int *known = allocate((size_t)count + 1, sizeof *known);
    nvrtc.GetSupportedArchs(known);
    int nearest = 0;
    for (int i = 0; i < count; i++)
        nearest = known[i] <= capability ? assay_max(nearest, known[i]) : nearest;
    free(known);
    return nearest;
}

bool compiler_has_own_instructions(int capability) {
    int major = 0;
    int minor = 0;
    nvrtc.Version(&major, &minor);
    return capability >= FIRST_WITH_OWN_INSTRUCTIONS && major >= FIRST_MAJOR_WITH_THEM &&
           nearest_capability(capability) == capability;
}

// For a GPU that is newer than the compiler, it is PTX, which the driver finishes. To be freed.
static char *target_option(int capability) {
    const int nearest = nearest_capability(capability);
    if (nearest != capability && nearest > 0)
        return text_format("-arch=compute_%d", nearest);
    return text_format("-arch=sm_%d%s", capability,
                       compiler_has_own_instructions(capability) ? "a" : "");
}

typedef struct {
    char **items;
    int count;
} Options;

// The toolkit's headers, such as cuda_fp16.h, lie beside its libraries.
static void add_toolkit_folders(Options *options) {
    static const char *const FOLDERS[] = {"../include", "../include/cccl"};
    void *function;
    memcpy(&function, &nvrtc.Version, sizeof function);
    Dl_info library;
    char *path = dladdr(function, &library) ? realpath(library.dli_fname, NULL) : NULL;
    const char *folder = path ? dirname(path) : NULL;
    for (int i = 0; folder && i < ASSAY_COUNT(FOLDERS); i++)
        APPEND(options->items, options->count, text_format("-I%s/%s", folder, FOLDERS[i]));
    free(path);
}

// An option may have one dash or two.
static bool has_option(const Options *options, const char *start) {
    for (int i = 0; i < options->count; i++)
        if (strncmp(options->items[i] + strspn(options->items[i], "-"), start, strlen(start)) == 0)
            return true;
    return false;
}

static Options choose_options(const CudaSource *source) {
    Options options = {0};
    char *words = text_copy(source->flags);
    for (char *rest = words, *word; (word = strsep(&rest, " \t\n"));)
        if (*word)
            APPEND(options.items, options.count, text_copy(word));
    free(words);
    if (!has_option(&options, "arch") && !has_option(&options, "gpu-architecture"))
        APPEND(options.items, options.count, target_option(source->capability));
    if (!has_option(&options, "std="))
        APPEND(options.items, options.count, text_copy("-std=c++17"));
    APPEND(options.items, options.count, text_copy("-lineinfo"));
    add_toolkit_folders(&options);
    return options;
}

// To be freed; or NULL if it is empty.
static char *take(Nvrtc program, int (*get_size)(Nvrtc, size_t *), int (*get)(Nvrtc, char *)) {
    size_t size = 0;
    get_size(program, &size);
    char *bytes = size > 1 ? allocate(size, 1) : NULL;
    if (bytes)
        get(program, bytes);
    return bytes;
}

static Compiled take_results(Nvrtc program, const CudaSource *source) {
    Compiled compiled = {take(program, nvrtc.GetCUBINSize, nvrtc.GetCUBIN)};
    if (!compiled.image)
        compiled.image = take(program, nvrtc.GetPTXSize, nvrtc.GetPTX);
    for (int i = 0; i < MAX_EXPRESSIONS && source->expressions[i]; i++) {
        const char *symbol = "";
        nvrtc.GetLoweredName(program, source->expressions[i], &symbol);
        compiled.symbols[i] = text_copy(symbol);
    }
    return compiled;
}

Compiled compiler_run(const CudaSource *source) {
    const StandInHeaders headers = stand_in_headers();
    Nvrtc program;
    if (nvrtc.CreateProgram(&program, source->text, source->file_name, headers.count, headers.texts,
                            headers.names) != 0)
        die_out_of_memory();
    for (int i = 0; i < MAX_EXPRESSIONS && source->expressions[i]; i++)
        nvrtc.AddNameExpression(program, source->expressions[i]);
    const Options options = choose_options(source);
    Compiled compiled = {0};
    if (nvrtc.CompileProgram(program, options.count, options.items) == 0)
        compiled = take_results(program, source);
    if (!compiled.image)
        compiled.log = take(program, nvrtc.GetProgramLogSize, nvrtc.GetProgramLog);
    if (!compiled.image && !compiled.log)
        compiled.log = text_copy("NVRTC gives no code, and no reason");
    for (int i = 0; i < options.count; i++)
        free(options.items[i]);
    free(options.items);
    nvrtc.DestroyProgram(&program);
    return compiled;
}

void compiled_free(const Compiled *compiled) {
    free(compiled->image);
    free(compiled->log);
    for (int i = 0; i < MAX_EXPRESSIONS; i++)
        free(compiled->symbols[i]);
}
