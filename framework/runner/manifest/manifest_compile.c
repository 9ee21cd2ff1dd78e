// Turns a manifest's sources into a shared object in the user's cache.
//
// Only single objects are reused. They are linked anew in every run, since only the linker knows
// which archives and libraries the flags lead it to.
#include "runner/manifest/compilation.h"

#include "core/files.h"
#include "core/fingerprint.h"
#include "runner/cli/watch.h"
#include "runner/workers/libraries.h"
#include "runner/workers/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// For the shell, to be freed; or NULL.
static char *read_own_flags(Manifest *manifest, const Node *source) {
    char *flags = NULL;
    Texts words = flag_words(node_get(source, "flags"));
    for (int i = 0; i < words.count; i++)
        command_add(&flags, words.items[i]);
    texts_free(&words);
    manifest->own_files = hash_text(manifest->own_files, or_empty(flags));
    return flags;
}

const Node *source_file(const Node *item) {
    if (item->kind != NODE_MAP)
        return item;
    node_check_keys(item, "file flags");
    return demand_key(item, "file");
}

static void read_sources(Compilation *work) {
    const Manifest *manifest = work->manifest;
    const Node *sources = node_get(manifest->document, "source");
    for (int i = 0; i < node_item_count(sources); i++) {
        const Node *item = node_item(sources, i);
        const Node *source = source_file(item);
        const char *path = manifest_path(manifest, source, "source");
        watch_file(path);
        char *contents = read_file(path, MAX_COMPILED_BYTES, NULL);
        if (!contents)
            node_fail(source, "source: %s: %s", path, strerror(errno));
        free(contents);
        if (!source_add(work, path))
            node_fail(source, "source: a %s kernel is built from files that end in %s; not %s",
                      manifest->binding.row.backend, source_suffixes(), source->text);
        if (item->kind == NODE_MAP) {
            work->sources.items[i].given_flags = node_get(item, "flags");
            work->sources.items[i].own_flags = read_own_flags(work->manifest, item);
        }
        const char *architecture = hosts.all[manifest->host].architecture;
        if (work->sources.items[i].kind == SOURCE_NASM && !text_equal(architecture, "x86_64"))
            node_fail(source, "source: %s is for NASM, which has no %s; name GNU assembly .s or .S",
                      source->text, architecture);
    }
}

// Returns the linker's inputs for the shell, to be freed.
static char *compile_sources(Compilation *work) {
    for (Source *source = work->sources.items; source < work->sources.items + work->sources.count;
         source++) {
        source->is_cxx |= source->kind == SOURCE_HEADER && work->has_cxx;
        source_expand(work, source);
        source_note_command(work, source);
    }
    char *inputs = text_copy("");
    if (work->manifest->compile_error)
        return inputs;
    const Source glue = glue_write(work);
    LIST_ADD(work->sources, glue);
    for (int i = 0; i < work->sources.count; i++) {
        const Source *source = &work->sources.items[i];
        if (source->is_in_glue || source->kind == SOURCE_HEADER)
            continue;
        char *object = source_object(work, source);
        command_add(&inputs, object);
        free(object);
    }
    return inputs;
}

// An object or an archive may hold C++ too.
static bool may_need_cxx_library(const Compilation *work) {
    bool may_need = work->has_cxx;
    for (int i = 0; i < work->sources.count; i++)
        may_need |= work->sources.items[i].kind == SOURCE_LINKED;
    char *path =
        may_need ? toolchain_run(work, "%s -print-file-name=libstdc++.so", work->compiler) : NULL;
    const bool is_there = path && *path == '/';
    free(path);
    return is_there;
}

// Returns the path of the shared object, to be freed; or NULL.
static char *link_objects(const Compilation *work, const char *inputs) {
    char *rules = text_format("%s.d", work->draft);
    // Its own functions come before any of the same name in the worker or its libraries.
    char *command = text_format("%s -shared -Wl,-Bsymbolic,--no-undefined,-z,noexecstack "
                                "-Wl,--gc-sections,--exclude-libs,ALL -o",
                                work->compiler);
    command_add(&command, work->draft);
    command_add(&command, "-Xlinker");
    command_add(&command, keep_forever(text_format("--dependency-file=%s", rules)));
    const char *cxx_library = may_need_cxx_library(work) ? "-Wl,--as-needed -lstdc++" : "";
    toolchain_warn(work, toolchain_run(work, "%s -Wl,--start-group %s -Wl,--end-group %s -lm %s",
                                       command, inputs, work->link_flags, cxx_library));
    Texts files = note_files_read(work, rules);
    texts_free(&files);
    free(command);
    free(rules);
    if (work->manifest->compile_error)
        return NULL;
    return cache_keep(work->draft, fingerprint_file(work->draft), ".so");
}

char *manifest_compile(Manifest *manifest) {
    Compilation work = {manifest};
    manifest_find_types(manifest);
    read_sources(&work);
    toolchain_open(&work);
    char *inputs = compile_sources(&work);
    char *library = link_objects(&work, inputs);
    excuse_old_compiler(&work);
    Texts needed = library ? libraries_claim_needed(manifest->host, library) : (Texts){0};
    for (int i = 0; i < needed.count; i++)
        manifest_note_file(manifest, needed.items[i]);
    texts_free(&needed);
    free(inputs);
    for (int i = 0; i < work.sources.count; i++)
        source_free(&work.sources.items[i]);
    free(work.sources.items);
    toolchain_close(&work);
    return library;
}
