// Compiles a manifest's C and assembly into a shared object in the user's cache.
//
// Only single objects are reused, by a key that holds their preprocessed text. They are linked anew
// in every run, since only the linker knows which archives and libraries the flags lead it to.
#include "runner/manifest/manifest.h"

#include "config.h"
#include "core/files.h"
#include "core/fingerprint.h"
#include "runner/files/output_file.h"
#include "runner/files/sources.h"
#include "runner/workers/libraries.h"
#include "runner/workers/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 1 << 30 };

typedef struct {
    Manifest *manifest;
    char *compiler;     // a shell command, which first enters the manifest's folder
    char *flags;        // for the shell, without the files that they name as inputs
    char *link_flags;   // with the objects, archives and libraries among those
    Texts sources;      // full paths
    char *rules;        // a file in which the compiler or the linker lists what it read
    uint64_t recipe;    // of all that is the same for each object
    char *entry_source; // the one that declares the entry; or NULL
} Compilation;

static bool has_suffix(const char *path, const char *suffixes) {
    const char *suffix = strrchr(path, '.');
    return suffix && find_word(suffixes, suffix) >= 0;
}

// The manifest's paths are relative to its folder. To be freed; or NULL if there is no such file.
static char *full_path(const Manifest *manifest, const char *path) {
    char *joined = *path == '/' ? text_copy(path) : text_format("%s/%s", manifest->folder, path);
    char *full = realpath(joined, NULL);
    free(joined);
    return full;
}

// A word may name a file that changes what the compiler does, as "@options" and "-specs=x" do.
static void note_named_file(Compilation *work, const char *word) {
    const char *equals = strrchr(word, '=');
    char *path = full_path(work->manifest, equals ? equals + 1 : word + (*word == '@'));
    if (path) {
        source_note(path);
        work->recipe = fingerprint_join(work->recipe, fingerprint_file(path));
    }
    free(path);
}

static void add_flag(Compilation *work, const char *word, const char *previous) {
    const bool is_input = *word != '-' && strncmp(previous, "-i", 2) != 0; // as after -include
    char *source = is_input && has_suffix(word, ".c .s") ? full_path(work->manifest, word) : NULL;
    if (source) {
        LIST_ADD(work->sources, source);
        return;
    }
    command_add(&work->link_flags, word);
    if (is_input && has_suffix(word, ".o .a .so"))
        return;
    command_add(&work->flags, word);
    note_named_file(work, word);
}

static void read_flags(Compilation *work) {
    const Manifest *manifest = work->manifest;
    const Node *folders = node_get(manifest->document, "include");
    for (int i = 0; i < node_item_count(folders); i++)
        command_add(&work->flags,
                    keep_forever(text_format("-I%s", node_text(node_item(folders, i), "include"))));
    Texts words = manifest_flag_words(manifest);
    for (int i = 0; i < words.count; i++)
        add_flag(work, words.items[i], i > 0 ? words.items[i - 1] : "");
    texts_free(&words);
    if (manifest->more_flags)
        text_append(&work->flags, " ", "%s", manifest->more_flags);
}

// Returns what the compiler printed, to be freed; or NULL, with the manifest's fault set.
static char *run_compiler(const Compilation *work, const char *arguments, const char *flags) {
    Manifest *manifest = work->manifest;
    if (manifest->compile_error)
        return NULL;
    char *command = text_format("%s %s %s", work->compiler, arguments, flags);
    char *output;
    const bool compiled = command_run(command, &output);
    free(command);
    if (compiled)
        return output;
    const bool blames_args = strstr(output, manifest->binding.steps->args_origin) != NULL;
    manifest->compile_error = keep_forever(text_format(
        "%s: %s\n%s",
        blames_args ? manifest->binding.steps->args_origin : manifest_origin(manifest, "source"),
        blames_args ? "these do not match the function's parameters:" : "it does not compile:",
        text_trim(output)));
    free(output);
    return NULL;
}

// The same, but the output is warnings for the user.
static void run_aloud(const Compilation *work, const char *arguments, const char *flags) {
    char *warnings = run_compiler(work, arguments, flags);
    if (warnings && !work->manifest->binding.tuning)
        fputs(warnings, stderr);
    free(warnings);
}

static void choose_compiler(Compilation *work) {
    Manifest *manifest = work->manifest;
    const Host *host = &hosts.all[manifest->host];
    const bool foreign = !text_equal(host->architecture, BUILD_ARCHITECTURE);
    const char *chosen = getenv(foreign ? "CROSS_CC" : "CC");
    work->compiler = text_copy("CDPATH= cd --");
    command_add(&work->compiler, manifest->folder);
    if (chosen && *chosen)
        text_append(&work->compiler, " && ", "%s", chosen);
    else
        text_append(&work->compiler, " && ", foreign ? "%s-linux-gnu-gcc" : "cc",
                    host->architecture);
    char *words = text_copy(or_empty(chosen));
    for (char *rest = words, *word; (word = strsep(&rest, " "));)
        note_named_file(work, word);
    free(words);
    char *version = run_compiler(work, "--version", "");
    work->recipe = hash_text(hash_text(work->recipe, or_empty(chosen)), or_empty(version));
    if (version)
        version[strcspn(version, "\n")] = '\0';
    manifest->compiler = keep_forever(version ? version : text_copy(""));
}

// Each file that was read has a line of its own, which ends in a colon and is escaped as for make.
static void note_files_read(const Compilation *work) {
    char *rules = read_file(work->rules, MAX_FILE_BYTES, NULL);
    unlink(work->rules);
    char *cache = cache_path("");
    for (char *rest = rules, *line; (line = strsep(&rest, "\n"));) {
        if (!text_ends_with(line, ":"))
            continue;
        char *end = line;
        for (const char *at = line; at[1]; at++) {
            at += (*at == '\\' && strchr(" #", at[1])) || (*at == '$' && at[1] == '$');
            *end++ = *at;
        }
        *end = '\0';
        char *path = full_path(work->manifest, line);
        const bool is_cached =
            path && strncmp(path, cache, strlen(cache)) == 0 && text_ends_with(path, ".cached.o");
        if (path && !is_cached)
            manifest_note_file(work->manifest, path);
        if (path && text_ends_with(line, ".so") && !is_system_file(path))
            library_claim(work->manifest->host, basename(line), path);
        free(path);
    }
    free(cache);
    free(rules);
}

// What the compiler proper or the assembler is given, to be freed; or NULL.
static char *expand(const Compilation *work, const char *source) {
    manifest_note_file(work->manifest, source);
    if (text_ends_with(source, ".s"))
        return read_file(source, MAX_FILE_BYTES, NULL);
    char *arguments = text_copy("-w -E -MD -MP -MF");
    command_add(&arguments, work->rules);
    command_add(&arguments, source);
    char *text = run_compiler(work, arguments, work->flags);
    note_files_read(work);
    free(arguments);
    return text;
}

// The assembler reads such files itself, so the text does not show what they hold.
static bool note_assembler_files(const Compilation *work, const char *text) {
    bool has_any = false;
    for (const char *at = text; (at = strcasestr(at, ".inc")); at++) {
        char directive[WORD_SIZE];
        char name[512];
        if (sscanf(at, "%15[.a-zA-Z]", directive) != 1 ||
            find_word(".incbin .include", directive) < 0)
            continue;
        has_any = true;
        const bool is_named = sscanf(at + strlen(directive), "%*[ \t\\\"]%511[^\\\"]", name) == 1;
        char *path = is_named ? full_path(work->manifest, name) : NULL;
        if (path)
            manifest_note_file(work->manifest, path);
        free(path);
    }
    return has_any;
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

static void write_text(const char *path, const char *text) {
    OutputFile output = output_open(path);
    fputs(text, output.file);
    output_commit(&output);
}

// Another run may be reading the file, so it is replaced whole.
static void put_in_place(const char *draft, const char *path) {
    if (rename(draft, path) != 0)
        die("cannot write %s: %s", path, strerror(errno));
}

static void compile(const Compilation *work, const char *source, const char *adapter,
                    const char *object, const char *seal) {
    char *arguments = text_copy("-c");
    char *wrapper = text_format("%s.c", object);
    if (adapter) {
        char *text = text_format(strchr(source, '"') ? "#include <%s>\n%s" : "#include \"%s\"\n%s",
                                 source, adapter);
        write_text(wrapper, text);
        free(text);
    }
    // What the entry does not reach is dropped, so a demo's main() may call what is not here.
    if (work->entry_source)
        text_append(&arguments, " ", "-fvisibility=hidden -ffunction-sections -fdata-sections");
    char *draft = text_format("%s.%d.part", object, (int)getpid());
    command_add(&arguments, adapter ? wrapper : source);
    command_add(&arguments, "-o");
    command_add(&arguments, draft);
    run_aloud(work, arguments, work->flags);
    if (!work->manifest->compile_error) {
        char *fingerprint = fingerprint_text(fingerprint_file(draft));
        put_in_place(draft, object);
        write_text(seal, fingerprint);
        free(fingerprint);
    }
    free(draft);
    free(wrapper);
    free(arguments);
}

// The path of a file in the cache, to be freed.
static char *cached(uint64_t key, const char *suffix) {
    char *name = fingerprint_text(key);
    text_append(&name, "", "%s", suffix);
    char *path = cache_path(name);
    free(name);
    return path;
}

// Returns the path of the source's object, to be freed.
static char *object_of(const Compilation *work, const char *source, const char *text) {
    char *adapter = source == work->entry_source ? manifest_adapter(work->manifest) : NULL;
    const char *const parts[] = {work->manifest->folder, work->flags, source, text, adapter,
                                 work->entry_source,
                                 // The flags may say -march=native.
                                 hosts.all[0].facts->cpu};
    uint64_t key = work->recipe;
    for (int i = 0; i < ASSAY_COUNT(parts); i++)
        key = hash_text(key, or_empty(parts[i]));
    char *object = cached(key, ".cached.o");
    char *seal = cached(key, ".seal");
    if (note_assembler_files(work, text) || !is_intact(object, seal))
        compile(work, source, adapter, object, seal);
    free(seal);
    free(adapter);
    return object;
}

// Returns the linker's inputs for the shell, to be freed.
static char *compile_sources(Compilation *work) {
    char **texts = allocate((size_t)work->sources.count, sizeof *texts);
    for (int i = 0; i < work->sources.count; i++) {
        char *source = work->sources.items[i];
        texts[i] = has_suffix(source, ".o .a") ? NULL : expand(work, source);
        if (!work->entry_source && texts[i] && has_suffix(source, ".c .h") &&
            text_declares(texts[i], work->manifest->binding.steps->entry))
            work->entry_source = source;
    }
    char *inputs = text_copy("");
    for (int i = 0; i < work->sources.count; i++) {
        const char *source = work->sources.items[i];
        if (source == work->entry_source || !has_suffix(source, ".h")) {
            char *object = texts[i] ? object_of(work, source, texts[i]) : text_copy(source);
            command_add(&inputs, object);
            free(object);
        }
        free(texts[i]);
    }
    free(texts);
    return inputs;
}

// Returns the path of the shared object, to be freed; or NULL.
static char *link_objects(const Compilation *work, const char *inputs) {
    char *draft = text_format("%s.so", work->rules);
    // Its own functions come before any of the same name in the worker or its libraries.
    char *arguments =
        text_format("-shared -Wl,-Bsymbolic -Wl,--no-undefined -Wl,-z,noexecstack%s %s -o",
                    work->entry_source ? " -Wl,--gc-sections" : "", inputs);
    command_add(&arguments, draft);
    command_add(&arguments, "-Xlinker");
    command_add(&arguments, keep_forever(text_format("--dependency-file=%s", work->rules)));
    char *flags = text_format("%s -lm", work->link_flags);
    run_aloud(work, arguments, flags);
    note_files_read(work);
    char *library = work->manifest->compile_error ? NULL : cached(fingerprint_file(draft), ".so");
    if (library)
        put_in_place(draft, library);
    free(flags);
    free(arguments);
    free(draft);
    return library;
}

static void read_sources(Compilation *work) {
    const Manifest *manifest = work->manifest;
    const Node *sources = node_get(manifest->document, "source");
    for (int i = 0; i < node_item_count(sources); i++) {
        const Node *source = node_item(sources, i);
        const char *path = manifest_path(manifest, source, "source");
        char *contents = read_file(path, MAX_FILE_BYTES, NULL);
        if (!contents)
            node_fail(source, "source: %s: %s", path, strerror(errno));
        free(contents);
        if (!has_suffix(path, ".c .h .s .o .a"))
            node_fail(source,
                      "source: a %s kernel is built from .c, .h, .s, .S, .o and .a files, not %s",
                      manifest->binding.row.backend, source->text);
        LIST_ADD(work->sources, realpath(path, NULL));
    }
}

char *manifest_compile(Manifest *manifest) {
    // With DWARF 5, addr2line takes the lines of an included source for those of its includer.
    char *usual = text_copy("-O2 -g -gdwarf-4 -fPIC");
    if (manifest->backend->flags)
        text_append(&usual, " ", "%s", manifest->backend->flags);
    const Binding *binding = &manifest->binding;
    for (int i = 0; i < binding->define_count; i++)
        command_add(&usual, keep_forever(text_format("-D%s=%s", binding->defines[i].name,
                                                     binding->defines[i].text)));
    // Each step gets flags that only the other needs, of which clang would warn.
    const char *quiet = "-Wno-unused-command-line-argument";
    Compilation work = {manifest, .flags = text_format("%s %s", quiet, usual),
                        .link_flags = text_format("%s %s", quiet, usual),
                        .rules = cache_path(keep_forever(text_format("%d.part", (int)getpid())))};
    manifest->usual_flags = keep_forever(usual);
    read_sources(&work);
    choose_compiler(&work);
    read_flags(&work);
    char *inputs = compile_sources(&work);
    char *library = link_objects(&work, inputs);
    Texts needed = library ? libraries_claim_needed(manifest->host, library) : (Texts){0};
    for (int i = 0; i < needed.count; i++)
        manifest_note_file(manifest, needed.items[i]);
    texts_free(&needed);
    if (work.entry_source)
        manifest->binding.steps->entry = ADAPTER;
    free(inputs);
    free(work.rules);
    texts_free(&work.sources);
    free(work.link_flags);
    free(work.flags);
    free(work.compiler);
    return library;
}
