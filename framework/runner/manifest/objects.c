// Compiles one source into an object in the user's cache. An object is reused by a key that holds
// its preprocessed text, or for NASM the files that it reads.
#include "runner/manifest/compilation.h"

#include "core/files.h"
#include "core/fingerprint.h"
#include "runner/cli/settings.h"
#include "runner/cli/watch.h"
#include "runner/files/output_file.h"
#include "runner/manifest/nasm_inputs.h"
#include "runner/workers/libraries.h"
#include "runner/workers/process.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// It tells the cache's own objects and sources from a user's files in the same folder.
#define CACHED ".cached"

static const struct {
    const char *suffix;
    SourceKind kind;
} KINDS[] = {
    {".c", SOURCE_C},
    {".cpp", SOURCE_CXX},
    {".cc", SOURCE_CXX},
    {".cxx", SOURCE_CXX},
    {".C", SOURCE_CXX},
    {".h", SOURCE_HEADER},
    {".hpp", SOURCE_HEADER},
    {".hh", SOURCE_HEADER},
    {".hxx", SOURCE_HEADER},
    {".s", SOURCE_ASSEMBLY},
    {".S", SOURCE_MACRO_ASSEMBLY},
    {".asm", SOURCE_NASM},
    {".nasm", SOURCE_NASM},
    {".o", SOURCE_LINKED},
    {".a", SOURCE_LINKED},
};

char *source_suffixes(void) {
    char *suffixes = NULL;
    for (int i = 0; i < ASSAY_COUNT(KINDS); i++)
        text_append(&suffixes, " ", "%s", KINDS[i].suffix);
    return suffixes;
}

bool source_add(Compilation *work, const char *path) {
    for (int i = 0; i < ASSAY_COUNT(KINDS); i++) {
        const SourceKind kind = KINDS[i].kind;
        if (!text_ends_with(path, KINDS[i].suffix))
            continue;
        const bool is_cxx =
            kind == SOURCE_CXX || (kind == SOURCE_HEADER && !text_ends_with(path, ".h"));
        LIST_ADD(work->sources, ((Source){demand_memory(realpath(path, NULL)), kind, is_cxx}));
        work->has_cxx |= is_cxx;
        return true;
    }
    return false;
}

void source_free(Source *source) {
    free(source->path);
    free(source->own_flags);
    free(source->text);
    texts_free(&source->files_read);
}

// The path of a file in the cache, to be freed.
static char *cached(uint64_t key, const char *suffix) {
    char *name = fingerprint_text(key);
    text_append(&name, "", "%s", suffix);
    char *path = cache_path(name);
    free(name);
    return path;
}

// Another run may be reading the file, so it is replaced whole.
char *cache_keep(const char *draft, uint64_t key, const char *suffix) {
    char *path = cached(key, suffix);
    if (rename(draft, path) != 0)
        die("cannot write %s: %s", path, strerror(errno));
    return path;
}

static void write_text(const char *path, const char *text) {
    OutputFile output = output_open(path);
    fputs(text, output.file);
    output_commit(&output);
}

Source source_from_text(const char *text, bool is_cxx) {
    const Source source = {cached(hash_text(0, text), is_cxx ? CACHED ".cpp" : CACHED ".c"),
                           is_cxx ? SOURCE_CXX : SOURCE_C, is_cxx};
    write_text(source.path, text);
    return source;
}

static void note_file(const Compilation *work, const char *path) {
    char *cache = cache_path("");
    if (strncmp(path, cache, strlen(cache)) != 0 || !strstr(basename((char *)path), CACHED))
        manifest_note_file(work->manifest, path);
    free(cache);
}

// Each file that was read has a line of its own, which ends in a colon and is escaped as for make.
static Texts take_names_read(const char *rules) {
    char *lines = read_file(rules, MAX_COMPILED_BYTES, NULL);
    unlink(rules);
    Texts names = {0};
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        if (!text_ends_with(line, ":"))
            continue;
        char *end = line;
        for (const char *at = line; at[1]; at++) {
            at += (*at == '\\' && strchr(" #", at[1])) || (*at == '$' && at[1] == '$');
            *end++ = *at;
        }
        *end = '\0';
        LIST_ADD(names, text_copy(text_trim(line)));
    }
    free(lines);
    return names;
}

Texts note_files_read(const Compilation *work, const char *rules) {
    Texts names = take_names_read(rules);
    Texts paths = {0};
    for (int i = 0; i < names.count; i++) {
        char *name = names.items[i];
        char *path = toolchain_full_path(work, name);
        if (!path)
            continue;
        note_file(work, path);
        if (text_ends_with(name, ".so") && !is_system_file(path))
            library_claim(work->manifest->host, basename(name), path);
        LIST_ADD(paths, path);
    }
    texts_free(&names);
    return paths;
}

// The command for one source, less what says how far to go. `output` may be NULL. To be freed.
static char *compiler_command(const Compilation *work, const Source *source, const char *output) {
    const bool is_assembly =
        source->kind == SOURCE_ASSEMBLY || source->kind == SOURCE_MACRO_ASSEMBLY;
    // What the steps do not reach is dropped, so a demo's main() may call what is not here.
    char *command = text_format("%s -fvisibility=hidden -ffunction-sections -fdata-sections %s",
                                work->compiler, source->is_cxx ? work->cxx_flags : work->c_flags);
    if (source->own_flags)
        text_append(&command, " ", "%s", source->own_flags);
    // An #include in the manifest's own C starts at the manifest's folder.
    text_append(&command, " ", "-iquote . -x %s",
                is_assembly ? "none" : (source->is_cxx ? "c++" : "c"));
    command_add(&command, source->path);
    if (output) {
        command_add(&command, "-o");
        command_add(&command, output);
    }
    return command;
}

void source_note_command(const Compilation *work, const Source *source) {
    if (source->kind >= SOURCE_NASM || source->kind == SOURCE_HEADER)
        return;
    char *command = compiler_command(work, source, NULL);
    texts_add_format(&work->manifest->commands, "%s -c", command);
    free(command);
}

// A file beside the object holds its fingerprint, so a damaged one is never used.
static bool is_intact(const char *object, const char *seal) {
    char *sealed = read_first_line(seal);
    char *found = fingerprint_text(fingerprint_file(object));
    const bool is_same = text_equal(sealed, found);
    free(found);
    free(sealed);
    return is_same;
}

// Moves the draft into the cache, as the object of that key.
static void keep_sealed(const Compilation *work, uint64_t key, const char *seal) {
    char *fingerprint = fingerprint_text(fingerprint_file(work->draft));
    free(cache_keep(work->draft, key, CACHED ".o"));
    write_text(seal, fingerprint);
    free(fingerprint);
}

// Assembles into the draft. Returns whether NASM is known to have read the inputs and no others.
static bool run_nasm(const Compilation *work, const Source *source, const char *command,
                     const NasmInputs *inputs) {
    char *rules = text_format("%s.d", work->draft);
    char *files = NULL;
    const char *const words[] = {"-MP", "-MD", rules, "-o", work->draft, source->path};
    for (int i = 0; i < ASSAY_COUNT(words); i++)
        command_add(&files, words[i]);
    toolchain_warn(work, toolchain_run(work, "%s %s", command, files));
    // A file may have been saved while NASM ran.
    NasmInputs after = nasm_inputs_find(work, command, source->path);
    bool is_known = inputs->is_complete && after.fingerprint == inputs->fingerprint;
    Texts names = take_names_read(rules);
    for (int i = 0; i < names.count; i++) {
        char *path = toolchain_full_path(work, names.items[i]);
        if (path && !nasm_inputs_have(inputs, path)) {
            note_file(work, path);
            is_known = false;
        }
        free(path);
    }
    texts_free(&names);
    texts_free(&after.paths);
    free(files);
    free(rules);
    return is_known;
}

// Returns the path of the object, to be freed.
static char *assemble_with_nasm(const Compilation *work, const Source *source) {
    const char *nasm = tool_from_environment("NASM", "nasm");
    char *command = text_format("%s %s %s -I", nasm, work->nasm_flags, or_empty(source->own_flags));
    char *folder = text_copy(source->path);
    command_add(&command, dirname(folder));
    char *path = shell_quote(source->path);
    texts_add_format(&work->manifest->commands, "%s %s", command, path);
    free(path);
    NasmInputs inputs = nasm_inputs_find(work, command, source->path);
    for (int i = 0; i < inputs.paths.count; i++)
        note_file(work, inputs.paths.items[i]);
    char *version = toolchain_run(work, "%s -v", nasm);
    const uint64_t key =
        hash_text(hash_text(inputs.fingerprint, or_empty(version)), work->manifest->folder);
    char *object = cached(key, CACHED ".o");
    char *seal = cached(key, ".seal");
    if (!inputs.is_complete || !is_intact(object, seal)) {
        if (run_nasm(work, source, command, &inputs) && !work->manifest->compile_error) {
            keep_sealed(work, key, seal);
        } else if (!work->manifest->compile_error) {
            free(object);
            object = cache_keep(work->draft, fingerprint_file(work->draft), CACHED ".o");
        }
    }
    texts_free(&inputs.paths);
    free(seal);
    free(version);
    free(folder);
    free(command);
    return object;
}

// Where the compiler and the assembler look for a file, as seen from the manifest's folder.
static Texts include_path(const Manifest *manifest, const Source *source) {
    const Node *listed = node_get(manifest->document, "include");
    Texts folders = {0};
    texts_add(&folders, ".");
    for (int i = 0; i < node_item_count(listed); i++)
        texts_add(&folders, node_text(node_item(listed, i), "include"));
    const Node *const flags[] = {node_get(manifest->document, "flags"), source->given_flags};
    for (int i = 0; i < ASSAY_COUNT(flags); i++)
        add_folders_of_flags(&folders, flags[i]);
    for (int i = 0; i < ASSAY_COUNT(flags); i++)
        add_folders_of_assembler(&folders, flags[i]);
    return folders;
}

// To be freed.
static char *path_in(const char *folder, const char *name) {
    return *name == '/' ? text_copy(name) : text_format("%s/%s", folder, name);
}

// Watches each place where a header of that name would be found first.
static void watch_header(const Compilation *work, const Source *source, const char *name) {
    Texts folders = include_path(work->manifest, source);
    texts_add(&folders, dirname(keep_forever(text_copy(source->path))));
    for (int i = 0; i < folders.count; i++) {
        char *relative = path_in(folders.items[i], name);
        char *path = path_in(work->manifest->folder, relative);
        watch_file(path);
        free(path);
        free(relative);
    }
    texts_free(&folders);
}

// A compiler that misses a header lists none of those that it has read, unless it is asked with
// -MG.
static void watch_despite_error(const Compilation *work, const Source *source, const char *rules) {
    char *command = compiler_command(work, source, rules);
    char *listing = text_format("%s && %s -w -M -MG -MP", work->shell, command);
    char *output = NULL;
    command_run(listing, &output);
    Texts names = take_names_read(rules);
    for (int i = 0; i < names.count; i++)
        watch_header(work, source, names.items[i]);
    texts_free(&names);
    free(output);
    free(listing);
    free(command);
}

void source_expand(const Compilation *work, Source *source) {
    note_file(work, source->path);
    if (source->kind == SOURCE_NASM) {
        char *object = assemble_with_nasm(work, source);
        free(source->path);
        source->path = object;
    }
    if (source->kind == SOURCE_ASSEMBLY || source->kind >= SOURCE_NASM) {
        source->text = read_file(source->path, MAX_COMPILED_BYTES, &source->size);
        return;
    }
    char *rules = text_format("%s.d", work->draft);
    char *command = compiler_command(work, source, work->draft);
    text_append(&command, " ", "-w -E -MD -MP -MF");
    command_add(&command, rules);
    free(toolchain_run(work, "%s", command));
    source->text = read_file(work->draft, MAX_COMPILED_BYTES, &source->size);
    unlink(work->draft);
    source->files_read = note_files_read(work, rules);
    if (settings.watch && work->manifest->compile_error)
        watch_despite_error(work, source, rules);
    free(command);
    free(rules);
}

// A full path, to be freed; or NULL.
static char *find_included(const Compilation *work, const Source *source, const char *name) {
    Texts folders = include_path(work->manifest, source);
    char *path = NULL;
    for (int i = 0; i < folders.count && !path; i++) {
        char *relative = path_in(folders.items[i], name);
        path = toolchain_full_path(work, relative);
        free(relative);
    }
    texts_free(&folders);
    return path;
}

// Notes the files of .incbin and .include, and adds those of the latter to `included`. Returns
// whether the text has either directive.
static bool note_directives(const Compilation *work, const Source *source, const char *text,
                            Texts *included) {
    bool has_any = false;
    for (const char *at = text; (at = strcasestr(at, ".inc")); at++) {
        char directive[WORD_SIZE];
        char name[512];
        if (sscanf(at, "%15[.a-zA-Z]", directive) != 1 ||
            find_word(".incbin .include", directive) < 0)
            continue;
        has_any = true;
        const bool is_named = sscanf(at + strlen(directive), "%*[ \t\\\"]%511[^\\\"]", name) == 1;
        char *path = is_named ? find_included(work, source, name) : NULL;
        if (path)
            manifest_note_file(work->manifest, path);
        if (strcasecmp(directive, ".include") == 0)
            texts_add(included, path);
        free(path);
    }
    texts_drop_repeats(included);
    return has_any;
}

// The assembler reads such files itself, so the text does not show what they hold.
static bool note_assembler_files(const Compilation *work, const Source *source) {
    Texts included = {0};
    const bool has_any = note_directives(work, source, source->text, &included);
    for (int i = 0; i < included.count; i++) {
        char *more = read_file(included.items[i], MAX_COMPILED_BYTES, NULL);
        note_directives(work, source, or_empty(more), &included);
        free(more);
    }
    texts_free(&included);
    return has_any;
}

static void compile(const Compilation *work, const Source *source, uint64_t key, const char *seal) {
    char *command = compiler_command(work, source, work->draft);
    toolchain_warn(work, toolchain_run(work, "%s -c", command));
    free(command);
    if (!work->manifest->compile_error)
        keep_sealed(work, key, seal);
}

char *source_object(const Compilation *work, const Source *source) {
    if (source->kind >= SOURCE_NASM || !source->text)
        return text_copy(source->path);
    const char *const parts[] = {work->manifest->folder,
                                 source->is_cxx ? work->cxx_flags : work->c_flags,
                                 source->own_flags, source->path, source->text,
                                 // The flags may say -march=native.
                                 hosts.all[0].facts->cpu};
    uint64_t key = work->recipe;
    for (int i = 0; i < ASSAY_COUNT(parts); i++)
        key = hash_text(key, or_empty(parts[i]));
    char *object = cached(key, CACHED ".o");
    char *seal = cached(key, ".seal");
    if (note_assembler_files(work, source) || !is_intact(object, seal))
        compile(work, source, key, seal);
    free(seal);
    return object;
}
