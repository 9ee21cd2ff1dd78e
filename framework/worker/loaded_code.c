#include "worker/loaded_code.h"

#include "core/base.h"
#include "core/fingerprint.h"
#include "core/protocol.h"

#include <inttypes.h>
#include <link.h>
#include <stdlib.h>
#include <unistd.h>

struct Plugin {
    char *path;
    bool is_examined;
    uint64_t fingerprint;
    char *compiler, *flags;
};

typedef struct {
    const char *path; // the dynamic linker's, which lasts since nothing is unloaded
    Plugin *plugin;   // NULL for the program and for libraries
} LoadedFile;

static LoadedFile *files;
static int file_count, startup_count;
static uint64_t own_fingerprint;

static int add_if_new(struct dl_phdr_info *info, size_t size, void *seen) {
    (void)size;
    if ((*(int *)seen)++ == file_count)
        APPEND(files, file_count, ((LoadedFile){info->dlpi_name ? info->dlpi_name : ""}));
    return 0;
}

uint64_t worker_fingerprint(void) {
    dl_iterate_phdr(add_if_new, &(int){0});
    startup_count = file_count;
    own_fingerprint = fingerprint_code("/proc/self/exe");
    // What the operating system maps in by itself has no file.
    for (int i = 1; i < file_count; i++)
        if (!is_system_file(files[i].path) && access(files[i].path, R_OK) == 0)
            own_fingerprint = fingerprint_join(own_fingerprint, fingerprint_code(files[i].path));
    return own_fingerprint;
}

static int lacks_interpreter(struct dl_phdr_info *program, size_t size, void *answer) {
    (void)size;
    for (int i = 0; i < program->dlpi_phnum; i++)
        *(bool *)answer &= program->dlpi_phdr[i].p_type != PT_INTERP;
    return 0;
}

bool worker_is_static(void) {
    bool is_static = true;
    dl_iterate_phdr(lacks_interpreter, &is_static);
    return is_static;
}

Plugin *plugin_note_loaded(const char *path) {
    const int first = file_count;
    dl_iterate_phdr(add_if_new, &(int){0});
    if (first == file_count)
        return NULL;
    files[first].plugin = duplicate(&(Plugin){text_copy(path)}, sizeof(Plugin));
    return files[first].plugin;
}

typedef struct {
    uint64_t all, users;
} Libraries;

// Plug-ins share their libraries, so each answers for all that any has brought in.
static Libraries fingerprint_libraries(void) {
    static Libraries libraries;
    static int done;
    for (done = assay_max(done, startup_count); done < file_count; done++) {
        if (files[done].plugin)
            continue;
        const uint64_t fingerprint = fingerprint_code(files[done].path);
        libraries.all = fingerprint_join(libraries.all, fingerprint);
        if (!is_system_file(files[done].path))
            libraries.users = fingerprint_join(libraries.users, fingerprint);
    }
    return libraries;
}

static void examine(Plugin *plugin) {
    if (plugin->is_examined)
        return;
    plugin->fingerprint = fingerprint_code(plugin->path);
    code_read_origin(plugin->path, &plugin->compiler, &plugin->flags);
    plugin->is_examined = true;
}

uint64_t loaded_code_fingerprint(bool with_plugins) {
    if (!with_plugins)
        return own_fingerprint;
    uint64_t fingerprint = fingerprint_join(own_fingerprint, fingerprint_libraries().all);
    for (int i = startup_count; i < file_count; i++) {
        if (!files[i].plugin)
            continue;
        examine(files[i].plugin);
        fingerprint = fingerprint_join(fingerprint, files[i].plugin->fingerprint);
    }
    return fingerprint;
}

void plugin_describe(Wire *reply, Plugin *plugin) {
    if (plugin) {
        examine(plugin);
        const Libraries libraries = fingerprint_libraries();
        wire_put_fact(reply, "fingerprint", "%016" PRIx64,
                      fingerprint_join(plugin->fingerprint, libraries.all));
        wire_put_fact(reply, "sources", "%016" PRIx64,
                      fingerprint_join(plugin->fingerprint, libraries.users));
    }
    if (plugin && plugin->compiler)
        wire_put_fact(reply, "compiler", "%s", plugin->compiler);
    if (plugin && plugin->flags)
        wire_put_fact(reply, "flags", "%s", plugin->flags);
    wire_put_text(reply, NULL);
}
