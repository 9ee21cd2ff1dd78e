// Makes a short message of what a compiler, an assembler or a linker has printed.
#include "runner/manifest/compilation.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LINES = 16, MAX_LINE_BYTES = 400, LINES_OF_CONTEXT = 2 };

static bool is_error(const char *line) {
    return strcasestr(line, "error:") || strstr(line, "multiple definition");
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

// The distinct names that the linker could not find. GNU's says "undefined reference to `NAME'",
// and LLVM's "undefined symbol: NAME".
static Texts find_undefined(Texts lines) {
    static const char *const MARKS[] = {"undefined reference to `",
                                        "undefined symbol: ", "undefined hidden symbol: "};
    Texts names = {0};
    for (int i = 0; i < lines.count; i++) {
        for (int j = 0; j < ASSAY_COUNT(MARKS); j++) {
            const char *mark = strstr(lines.items[i], MARKS[j]);
            const char *name = mark ? mark + strlen(MARKS[j]) : "";
            texts_add_format(&names, "%.*s", (int)strcspn(name, "'"), name);
        }
    }
    texts_drop_repeats(&names);
    return names;
}

// To be freed.
static char *explain_undefined(const Manifest *manifest, Texts names) {
    const BoundStep *call = manifest_one_call(manifest);
    char *list = NULL;
    for (int i = 0; i < names.count; i++) {
        if (call && text_equal(names.items[i], call->entry)) {
            free(list);
            return text_format("%s: the source has no global function named %s", call->entry_origin,
                               call->entry);
        }
        if (i <= MAX_LINES)
            text_append(&list, "\n", "  %.*s", shown_length(names.items[i]),
                        i < MAX_LINES ? names.items[i] : "...");
    }
    char *message = text_format("%s: it does not link, since these are undefined:\n%s",
                                manifest_origin(manifest, "source"), list);
    free(list);
    return message;
}

static bool names_a_flag(const Manifest *manifest, const char *error) {
    Texts words = manifest_flag_words(manifest);
    bool names = false;
    for (int i = 0; i < words.count; i++)
        names |= strlen(words.items[i]) > 2 && strstr(error, words.items[i]);
    texts_free(&words);
    return names;
}

// By the words of GCC and of clang.
static const char *likely_cause(const char *error) {
    if (strstr(error, "implicit") || strstr(error, "undeclared function"))
        return "a function has no prototype; list its header in `source`, or write one under "
               "`declare`";
    if (strstr(error, "request for member") || strstr(error, "member reference base type"))
        return "it does not compile; in C, a tensor's facts are written as in src_count";
    return "it does not compile";
}

// To be freed.
static char *headline(const Manifest *manifest, const char *output, const char *error) {
    const BoundStep *call = manifest_one_call(manifest);
    if (call && strstr(output, call->args_origin))
        return text_format("%s: these do not match the function's parameters", call->args_origin);
    const int line = line_blamed(manifest, error);
    if (line == 0)
        return text_format(
            "%s: it does not compile",
            manifest_origin(manifest, names_a_flag(manifest, error) ? "flags" : "source"));
    return text_format("%s:%d: %s: %s", manifest->document->file, line,
                       key_at_line(manifest->document, line), likely_cause(error));
}

const char *diagnostics_explain(const Manifest *manifest, const char *output) {
    Texts lines = {0};
    texts_add(&lines, output);
    Texts undefined = find_undefined(lines);
    char *message = NULL;
    if (undefined.count > 0) {
        message = explain_undefined(manifest, undefined);
    } else {
        char *shown = diagnostics_shorten(output);
        message = headline(manifest, output, lines.count ? lines.items[find_error(lines)] : "");
        text_append(&message, ":\n", "%s", shown);
        free(shown);
    }
    texts_free(&undefined);
    texts_free(&lines);
    return keep_forever(message);
}
