// Records what goes into a manifest's kernel.
#include "runner/manifest/manifest.h"

#include "core/fingerprint.h"
#include "runner/cli/watch.h"
#include "runner/files/sources.h"
#include "runner/workers/process.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Texts flag_words(const Node *flags) {
    Texts words = {0};
    // A list has a word in each item; one text is parted at its blanks.
    for (int i = 0; i < node_item_count(flags); i++) {
        char *text = text_copy(node_text(node_item(flags, i), "flags"));
        for (char *rest = text, *word;
             (word = strsep(&rest, flags->kind == NODE_LIST ? "" : " \t\n"));)
            if (*word)
                LIST_ADD(words, text_copy(word));
        free(text);
    }
    return words;
}

Texts manifest_flag_words(const Manifest *manifest) {
    return flag_words(node_get(manifest->document, "flags"));
}

bool is_linker_input(const char *path) {
    const char *version = strstr(basename(path), ".so.");
    return find_word(".o .a .so", or_empty(strrchr(path, '.'))) >= 0 ||
           (version && isdigit((unsigned char)version[strlen(".so.")]));
}

// Takes the words.
static void add_folders_of_words(Texts *folders, Texts words) {
    for (int i = 0; i < words.count; i++) {
        if (strncmp(words.items[i], "-I", 2) != 0)
            continue;
        const bool is_apart = !words.items[i][2] && i + 1 < words.count;
        LIST_ADD(*folders, text_copy(is_apart ? words.items[i + 1] : words.items[i] + 2));
    }
    texts_free(&words);
}

void add_folders_of_flags(Texts *folders, const Node *flags) {
    add_folders_of_words(folders, flag_words(flags));
}

void add_folders_of_assembler(Texts *folders, const Node *flags) {
    Texts words = flag_words(flags);
    Texts passed = {0};
    for (int i = 0; i < words.count; i++) {
        char *rest = words.items[i];
        if (i > 0 && text_equal(words.items[i - 1], "-Xassembler"))
            LIST_ADD(passed, text_copy(rest));
        else if (strncmp(rest, "-Wa,", strlen("-Wa,")) == 0)
            for (rest += strlen("-Wa,"); rest;)
                LIST_ADD(passed, text_copy(strsep(&rest, ",")));
    }
    texts_free(&words);
    add_folders_of_words(folders, passed);
}

static bool is_thin_archive(const char *path) {
    static const char MAGIC[] = "!<thin>\n";
    char start[sizeof MAGIC];
    FILE *file = text_ends_with(path, ".a") ? fopen(path, "re") : NULL;
    const bool is_thin = file && fgets(start, sizeof start, file) && text_equal(start, MAGIC);
    if (file)
        fclose(file);
    return is_thin;
}

// A thin archive holds only the paths of its members, and the linker does not list those.
static void note_members(Manifest *manifest, const char *archive) {
    char *command = text_copy("ar t");
    command_add(&command, archive);
    char *members;
    const bool is_listed = command_run(command, &members);
    for (char *rest = members, *member; is_listed && (member = strsep(&rest, "\n")) && rest;)
        manifest_note_file(manifest, member);
    free(members);
    free(command);
}

void manifest_note_file(Manifest *manifest, const char *path) {
    source_note(path);
    watch_file(path);
    if (is_thin_archive(path))
        note_members(manifest, path);
    if (manifest->tensor_types)
        LIST_ADD(manifest->files_read, text_copy(path));
    // The system's headers show in the compiled code, if they matter.
    if (is_system_file(path) && !strstr(path, ".so"))
        return;
    uint64_t *files = is_system_file(path) ? &manifest->system_libraries : &manifest->own_files;
    *files = fingerprint_join(*files, fingerprint_file(path));
}

// What a kernel is called, and where its files lie, change nothing about it.
static uint64_t hash_node(uint64_t hash, const Node *node, const char *keys_left_out) {
    hash = hash_text(hash, or_empty(node->text));
    for (int i = 0; i < node->count; i++) {
        const char *key = node->kind == NODE_MAP ? or_empty(node->keys[i]->text) : "";
        if (find_word(keys_left_out, key) < 0)
            hash = hash_node(hash_text(hash, key), node->items[i], NULL);
    }
    return hash;
}

KernelBuild manifest_describe_build(const Manifest *manifest, const char *library) {
    const uint64_t sources =
        hash_node(manifest->own_files, manifest->document, "variant source include");
    uint64_t all = hash_text(sources, or_empty(manifest->compiler));
    all = fingerprint_join(all, manifest->system_libraries);
    all = fingerprint_join(all, library ? fingerprint_code(library) : 0);
    char *flags = manifest->usual_flags ? text_copy(manifest->usual_flags) : NULL;
    Texts words = manifest_flag_words(manifest);
    for (int i = 0; i < words.count; i++)
        text_append(&flags, " ", "%s", words.items[i]);
    texts_free(&words);
    const KernelBuild build = {.fingerprint = fingerprint_text(all),
                               .sources = fingerprint_text(sources),
                               .compiler = utf8_copy(manifest->compiler),
                               .flags = utf8_copy(flags)};
    free(flags);
    return build;
}
