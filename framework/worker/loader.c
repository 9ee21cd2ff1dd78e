#include "worker/loader.h"

#include "core/base.h"
#include "core/files.h"
#include "worker/crash.h"
#include "worker/kernel_threads.h"
#include "worker/registers.h"
#include "worker/registry.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool file_holds(const char *path, const void *bytes, size_t size) {
    size_t file_size = 0;
    char *contents = read_file(path, size, &file_size);
    const bool same = contents && file_size == size && memcmp(contents, bytes, size) == 0;
    free(contents);
    return same;
}

void *loader_open(Wire *request, char **refusal) {
    const char *path = wire_get_text(request);
    const void *bytes;
    size_t size;
    wire_block(request, &bytes, &size);
    // On the runner's machine the file itself is better: debuggers and $ORIGIN can find it.
    char copy_path[64];
    if (!file_holds(path, bytes, size)) {
        const int copy = memfd_create("assay-plugin", MFD_CLOEXEC);
        if (copy < 0 || write(copy, bytes, size) != (ssize_t)size) {
            *refusal = text_copy("the worker has no memory for a copy of it");
            return NULL;
        }
        snprintf(copy_path, sizeof copy_path, "/proc/self/fd/%d", copy);
        path = copy_path;
    }
    // A library built with -ffast-math turns on flush-to-zero as it loads.
    const uint64_t control = float_control();
    registry_end_bundled();
    kernel_code_begin();
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    kernel_code_end((ThreadOrigin){handle});
    *refusal = handle ? NULL : text_copy(dlerror());
    // A plug-in for another ABI may fail to load for want of a function. Loading it lazily lets it
    // report its version, which is the better message.
    if (!handle)
        dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    set_float_control(control);
    crash_handlers_install();
    char *unregistered = registry_take_refusal();
    if (unregistered) {
        free(*refusal);
        *refusal = unregistered;
    }
    return *refusal ? NULL : handle;
}

char *handle_load_plugin(Wire *request, Wire *reply) {
    (void)reply;
    const int before = registry_size();
    const int first_kernel = registry_kernel_count();
    char *refusal = NULL;
    void *library = loader_open(request, &refusal);
    if (library)
        registry_set_library(first_kernel, library, plugin_note_loaded());
    if (library && registry_size() == before)
        return text_copy("it registers no kernel and no operator; a plain function needs a "
                         "manifest and --kernel");
    return refusal;
}
