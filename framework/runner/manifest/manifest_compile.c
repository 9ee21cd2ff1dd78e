// Compiles a manifest's C and assembly into a shared object, and keeps it in the user's cache.
#include "runner/manifest/manifest.h"

#include "config.h"
#include "core/files.h"
#include "runner/files/output_file.h"
#include "runner/workers/process.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ADAPTER "assay_adapter"

enum { MAX_FILE_BYTES = 1 << 30 };

static void add_user_flags(char **command, const Manifest *manifest) {
    const Binding *binding = &manifest->binding;
    for (int i = 0; i < binding->define_count; i++)
        command_add(command, keep_forever(text_format("-D%s=%s", binding->defines[i].name,
                                                      binding->defines[i].text)));
    const Node *folders = node_get(manifest->document, "include");
    for (int i = 0; i < node_item_count(folders); i++)
        command_add(command,
                    keep_forever(text_format("-I%s", node_text(node_item(folders, i), "include"))));
    // A list has a word in each item; one text is parted at its blanks.
    const Node *flags = node_get(manifest->document, "flags");
    for (int i = 0; i < node_item_count(flags); i++) {
        char *rest = keep_forever(text_copy(node_text(node_item(flags, i), "flags")));
        for (const char *word; (word = strsep(&rest, flags->kind == NODE_LIST ? "" : " \t\n"));)
            if (*word)
                command_add(command, word);
    }
}

// Runs in the manifest's folder, to which its paths are relative.
static char *compiler_command(const Manifest *manifest) {
    const char *architecture = hosts.all[manifest->host].architecture;
    const bool foreign = !text_equal(architecture, BUILD_ARCHITECTURE);
    const char *compiler = getenv(foreign ? "CROSS_CC" : "CC");
    char *command = text_copy("CDPATH= cd --");
    command_add(&command, manifest->folder);
    if (compiler && *compiler)
        text_append(&command, " && ", "%s", compiler);
    else
        text_append(&command, " && ", foreign ? "%s-linux-gnu-gcc" : "cc", architecture);
    // With DWARF 5, addr2line takes the lines of an included source for those of its includer.
    text_append(&command, " ", "-O2 -g -gdwarf-4 -fPIC");
    if (manifest->backend->flags)
        text_append(&command, " ", "%s", manifest->backend->flags);
    return command;
}

// Returns what the compiler printed, to be freed.
static char *run_compiler(Manifest *manifest, const char *arguments) {
    char *command = compiler_command(manifest);
    text_append(&command, " ", "%s", arguments);
    add_user_flags(&command, manifest);
    char *output;
    const bool compiled = command_run(command, &output);
    if (!compiled && manifest->binding.tuning) {
        manifest->absence =
            keep_forever(text_format("it does not compile with %s", manifest->binding.tuning));
    } else if (!compiled) {
        const bool blames_args = strstr(output, manifest->step.args_origin) != NULL;
        die("%s: %s\n%s",
            blames_args ? manifest->step.args_origin : manifest_origin(manifest, "source"),
            blames_args ? "these do not match the function's parameters:" : "it does not compile:",
            text_trim(output));
    }
    free(command);
    return output;
}

static bool declares(const char *text, const char *function) {
    for (const char *at = text; (at = strstr(at, function)); at++) {
        const char *after = at + strlen(function);
        if ((at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_')) &&
            after[strspn(after, " \t\r\n")] == '(')
            return true;
    }
    return false;
}

static const char *parameter_type(const Manifest *manifest, const BoundArg *arg) {
    if (arg->passing != PASS_NUMBERS)
        return "void *";
    const Binding *binding = &manifest->binding;
    Number number;
    free(expression_evaluate(
        arg->parts[0],
        &(Scope){manifest->op, .defines = binding->defines, .define_count = binding->define_count},
        &number));
    const Cast *cast = &CASTS[arg->cast >= 0 ? arg->cast : number.is_real];
    if (cast->kind == ASSAY_FLOATING)
        return cast->name;
    return cast->size == 8 ? "long" : cast->kind == ASSAY_UNSIGNED ? "unsigned" : "int";
}

// A function that calls the entry from inside its source. So the compiler checks the arguments
// against the prototype and converts them, and a static function can be reached.
static char *write_adapter(const Manifest *manifest) {
    char *parameters = NULL;
    char *arguments = NULL;
    for (int i = 0; i < manifest->step.arg_count; i++) {
        text_append(&parameters, ", ", "%s assay_%d",
                    parameter_type(manifest, &manifest->step.args[i]), i + 1);
        text_append(&arguments, ", ", "assay_%d", i + 1);
    }
    char *place = text_copy(manifest->step.args_origin);
    for (char *at = place; (at = strpbrk(at, "\"\\\n"));)
        *at = '?';
    char *text = text_format("#pragma GCC diagnostic error \"-Wint-conversion\"\n"
                             "__attribute__((visibility(\"default\"))) void " ADAPTER "(%s);\n"
                             "#line 1 \"%s\"\nvoid " ADAPTER "(%s) { %s(%s); }\n",
                             parameters, place, parameters, manifest->step.entry, arguments);
    free(place);
    free(arguments);
    free(parameters);
    return text;
}

// An object changes when anything that its assembly includes does.
static uint64_t hash_assembled(Manifest *manifest, const char *path, uint64_t key) {
    char *object = cache_path(keep_forever(text_format("%d.o", (int)getpid())));
    char *arguments = text_copy("-w -c");
    command_add(&arguments, path);
    command_add(&arguments, "-o");
    command_add(&arguments, object);
    free(run_compiler(manifest, arguments));
    size_t size = 0;
    char *contents = read_file(object, MAX_FILE_BYTES, &size);
    key = hash_bytes(key, contents, size);
    unlink(object);
    free(contents);
    free(arguments);
    free(object);
    return key;
}

// Hashes all that goes into a source, and says whether it is C that declares the entry.
static bool examine_source(Manifest *manifest, const Node *source, uint64_t *key) {
    const char *path = manifest_path(manifest, source, "source");
    size_t size = 0;
    char *contents = read_file(path, MAX_FILE_BYTES, &size);
    if (!contents)
        node_fail(source, "source: %s: %s", path, strerror(errno));
    const char *full_path = keep_forever(realpath(path, NULL));
    *key = hash_bytes(hash_text(*key, full_path), contents, size);
    free(contents);
    const char *suffix = strrchr(path, '.');
    if (!suffix || find_word(".c .h .s .o .a", suffix) < 0)
        node_fail(source,
                  "source: a %s kernel is built from .c, .h, .s, .S, .o and .a files, not %s",
                  manifest->binding.row.backend, source->text);
    if (text_ends_with(path, ".s"))
        *key = hash_assembled(manifest, full_path, *key);
    if (find_word(".c .h", suffix) < 0)
        return false;
    // The preprocessed text changes when any header does.
    char *arguments = text_copy("-w -E");
    command_add(&arguments, full_path);
    char *expanded = run_compiler(manifest, arguments);
    *key = hash_text(*key, expanded);
    const bool has_entry = declares(expanded, manifest->step.entry);
    free(expanded);
    free(arguments);
    return has_entry;
}

static void build(Manifest *manifest, const Node *entry_source, const char *adapter,
                  const char *object) {
    const Node *sources = node_get(manifest->document, "source");
    // Its own functions come before any of the same name in the worker or its libraries.
    char *arguments = text_copy("-shared -Wl,-Bsymbolic -Wl,--no-undefined -Wl,-z,noexecstack");
    if (entry_source) {
        // What the entry does not reach is dropped, so a demo's main() may call what is not here.
        text_append(&arguments, " ",
                    "-fvisibility=hidden -ffunction-sections -fdata-sections -Wl,--gc-sections");
        OutputFile output = output_open(keep_forever(text_format("%s.c", object)));
        const char *path =
            keep_forever(realpath(manifest_path(manifest, entry_source, "source"), NULL));
        fprintf(output.file, strchr(path, '"') ? "#include <%s>\n%s" : "#include \"%s\"\n%s", path,
                adapter);
        command_add(&arguments, output.path);
        output_commit(&output);
    }
    for (int i = 0; i < node_item_count(sources); i++) {
        const Node *source = node_item(sources, i);
        if (source != entry_source && !text_ends_with(source->text, ".h"))
            command_add(&arguments,
                        keep_forever(realpath(manifest_path(manifest, source, "source"), NULL)));
    }
    char *draft = text_format("%s.%d.part", object, (int)getpid());
    text_append(&arguments, " ", "-lm -o");
    command_add(&arguments, draft);
    char *warnings = run_compiler(manifest, arguments);
    if (!manifest->binding.tuning)
        fputs(warnings, stderr);
    if (!manifest->absence && rename(draft, object) != 0)
        die("cannot write %s: %s", object, strerror(errno));
    free(warnings);
    free(draft);
    free(arguments);
}

char *manifest_compile(Manifest *manifest) {
    char *recipe = compiler_command(manifest);
    add_user_flags(&recipe, manifest);
    // The CPU is part of the key because the flags may say -march=native.
    uint64_t key = hash_text(hash_text(0, recipe), or_empty(hosts.all[manifest->host].facts->cpu));
    free(recipe);
    char *version = run_compiler(manifest, "--version");
    key = hash_text(key, version);
    free(version);
    const Node *sources = node_get(manifest->document, "source");
    const Node *entry_source = NULL;
    for (int i = 0; i < node_item_count(sources); i++)
        if (examine_source(manifest, node_item(sources, i), &key) && !entry_source)
            entry_source = node_item(sources, i);
    char *adapter = write_adapter(manifest);
    char *object =
        cache_path(keep_forever(text_format("%016" PRIx64 ".so", hash_text(key, adapter))));
    if (access(object, R_OK) != 0)
        build(manifest, entry_source, adapter, object);
    if (entry_source)
        manifest->step.entry = ADAPTER;
    free(adapter);
    return object;
}
