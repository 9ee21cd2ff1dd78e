#include "worker/loader.h"

#include "core/base.h"
#include "core/c_library.h"
#include "core/files.h"
#include "worker/crash.h"
#include "worker/kernel_threads.h"
#include "worker/registers.h"
#include "worker/registry.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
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

// A file with no name, from which code may be run; or -1.
static int create_copy(void) {
#if defined(__BIONIC__)
    // Android's security policy may forbid code in memory files, but allows the worker's own
    // folder.
    char *worker = realpath("/proc/self/exe", NULL);
    char *path = text_format("%s/plugin-XXXXXX", dirname(worker));
    const int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    free(path);
    free(worker);
    return file;
#else
    return memfd_create("assay-plugin", MFD_CLOEXEC);
#endif
}

// Returns the path at which the request's shared object can be read, to be freed; or NULL.
static char *receive(Wire *request, char **refusal) {
    const char *path = wire_get_text(request);
    const void *bytes;
    size_t size;
    wire_block(request, &bytes, &size);
    // On the runner's machine the file itself is better: debuggers and $ORIGIN can find it.
    if (file_holds(path, bytes, size))
        return text_copy(path);
    const int copy = create_copy();
    errno = copy < 0 ? errno : ENOSPC; // a short write sets none
    if (copy >= 0 && write(copy, bytes, size) == (ssize_t)size)
        return text_format("/proc/self/fd/%d", copy);
    *refusal = text_format("the worker cannot make a copy of it: %s", strerror(errno));
    return NULL;
}

// To be freed.
static char *explain(const char *error) {
    if (worker_is_static())
        return text_format("%s; this worker is static, so it can load nothing that calls a library "
                           "or Assay",
                           error);
    if (strstr(error, "libc.so") || strstr(error, "libm.so"))
        return text_format("%s; build it for the worker's own " C_LIBRARY, error);
    return text_copy(error);
}

static void *load(const char *path, char **refusal) {
    // A library built with -ffast-math turns on flush-to-zero as it loads.
    const uint64_t control = float_control();
    registry_end_bundled();
    kernel_code_begin();
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    kernel_code_end((ThreadOrigin){handle});
    *refusal = handle ? NULL : explain(dlerror());
    // A plug-in for another ABI may fail to load for want of a function. Loading it lazily lets it
    // report its version, which is the better message.
    if (!handle && !worker_is_static())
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

void *loader_open(Wire *request, char **refusal) {
    char *path = receive(request, refusal);
    void *handle = path ? load(path, refusal) : NULL;
    free(path);
    return handle;
}

char *handle_load_plugin(Wire *request, Wire *reply) {
    (void)reply;
    const int before = registry_size();
    const int first_kernel = registry_kernel_count();
    char *refusal = NULL;
    char *path = receive(request, &refusal);
    void *library = path ? load(path, &refusal) : NULL;
    if (library)
        registry_set_library(first_kernel, library, plugin_note_loaded(path));
    free(path);
    if (library && registry_size() == before)
        return text_copy("it registers no kernel and no operator; a plain function needs a "
                         "manifest and --kernel");
    return refusal;
}
