// Makes a short message of what a compiler, an assembler or a linker has printed.
#include "runner/manifest/compilation.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LINES = 16, MAX_LINE_BYTES = 400, LINES_OF_CONTEXT = 2 };

static bool is_error(const char *line) {
    return strcasestr(line, "error:") || strstr(line, "undefined reference") ||
           strstr(line, "multiple definition");
}

// The place of the first error among the lines, or else 0.
static int find_error(Texts lines) {
    for (int i = 0; i < lines.count; i++)
        if (is_error(lines.items[i]))
            return i;
    return 0;
}

// Cuts between characters, since a template's name may fill pages.
static int shown_length(const char *line) {
    int length = (int)strnlen(line, MAX_LINE_BYTES);
    while (length > 0 && (line[length] & 0xC0) == 0x80)
        length--;
    return length;
}

char *diagnostics_shorten(const char *output) {
    Texts lines = {0};
    texts_add(&lines, output);
    const int first =
        lines.count > MAX_LINES ? assay_max(find_error(lines) - LINES_OF_CONTEXT, 0) : 0;
    const int end = assay_min(first + MAX_LINES, lines.count);
    char *text = NULL;
    for (int i = first; i < end; i++) {
        const char *line = lines.items[i];
        const int length = shown_length(line);
        text_append(&text, "\n", "%.*s%s", length, line, line[length] ? "..." : "");
    }
    if (end - first < lines.count)
        text_append(&text, "\n", "(and %d more lines)", lines.count - (end - first));
    texts_free(&lines);
    return text ? text : text_copy("");
}

// The manifest's line on which the error is said to lie, or 0.
static int line_blamed(const Manifest *manifest, const char *error) {
    char *file = manifest_file_for_compiler(manifest->document);
    const char *place = strstr(error, file);
    const char *rest = place ? place + strlen(file) : "";
    free(file);
    return *rest == ':' ? (int)strtol(rest + 1, NULL, 10) : 0;
}

static const char *key_at_line(const Node *map, int line) {
    const Node *last = map->keys[0];
    for (int i = 0; i < map->count; i++)
        if (map->keys[i]->line <= line && (map->keys[i]->line > last->line || last->line > line))
            last = map->keys[i];
    return last->text;
}

static bool is_missing_entry(const char *error, const BoundStep *step) {
    const char *name = strstr(error, "undefined") ? strstr(error, step->entry) : NULL;
    return name && strchr("` ", name[-1]) && strchr("'", name[strlen(step->entry)]);
}

// To be freed.
static char *headline(const Manifest *manifest, const char *output, const char *error) {
    const BoundStep *call = manifest_one_call(manifest);
    if (call && strstr(output, call->args_origin))
        return text_format("%s: these do not match the function's parameters", call->args_origin);
    if (call && is_missing_entry(error, call))
        return text_format("%s: the source has no global function named %s", call->entry_origin,
                           call->entry);
    const int line = line_blamed(manifest, error);
    if (line == 0)
        return text_format("%s: it does not compile", manifest_origin(manifest, "source"));
    const bool is_undeclared = strstr(error, "implicit") || strstr(error, "undeclared function");
    return text_format("%s:%d: %s: %s", manifest->document->file, line,
                       key_at_line(manifest->document, line),
                       is_undeclared ? "a function has no prototype; list its header in `source`, "
                                       "or write one under `declare`"
                                     : "it does not compile");
}

const char *diagnostics_explain(const Manifest *manifest, const char *output) {
    Texts lines = {0};
    texts_add(&lines, output);
    char *message = headline(manifest, output, lines.count ? lines.items[find_error(lines)] : "");
    char *shown = diagnostics_shorten(output);
    text_append(&message, ":\n", "%s", shown);
    free(shown);
    texts_free(&lines);
    return keep_forever(message);
}
