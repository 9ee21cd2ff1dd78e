#include "worker/device/source_words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// To be freed.
static char *flags_as_defines(const char *flags) {
    char *lines = text_copy("");
    for (const char *at = flags; at && (at = strstr(at, "-D"));) {
        at += 2 + strspn(at + 2, " ");
        const int name = (int)strcspn(at, "= ");
        const char *value = at + name + (at[name] == '=');
        text_append(&lines, "", "#define %.*s %.*s\n", name, at, (int)strcspn(value, " "), value);
    }
    return lines;
}

// The length of a comment, of a text in quotes or of a joint between lines; or 0.
static size_t skipped_length(const char *at) {
    if (strncmp(at, "/*", 2) == 0) {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    if (*at == '"') {
        const size_t inside = strcspn(at + 1, "\"\n");
        return 1 + inside + (at[1 + inside] == '"');
    }
    return strncmp(at, "//", 2) == 0 ? strcspn(at, "\n") : strncmp(at, "\\\n", 2) == 0 ? 2 : 0;
}

SourceWords source_words(const Launch *launch) {
    char *of_flags = flags_as_defines(launch->flags);
    SourceWords source = {text_format("%s%s%s", of_flags, launch->defines, launch->source)};
    free(of_flags);
    int count = 0;
    APPEND(source.words, count, ((Word){""}));
    int directives = 0;
    bool is_directive = false;
    for (const char *at = source.text; *at;) {
        if (skipped_length(at) > 0 || isspace((unsigned char)*at)) {
            is_directive &= *at != '\n';
            at += skipped_length(at) > 0 ? skipped_length(at) : 1;
            continue;
        }
        directives += *at == '#' && !is_directive;
        is_directive |= *at == '#';
        Word word = {at, 1, is_directive ? directives : 0};
        while (is_name_character(*at) && is_name_character(at[word.length]))
            word.length++;
        APPEND(source.words, count, word);
        at += word.length;
    }
    APPEND(source.words, count, ((Word){""}));
    source.all = (Phrase){source.words + 1, source.words + count - 1};
    return source;
}

void source_words_free(SourceWords *source) {
    free(source->words);
    free(source->text);
}

bool word_starts_with(const Word *word, const char *prefix) {
    return (size_t)word->length >= strlen(prefix) && !strncmp(word->start, prefix, strlen(prefix));
}

bool word_is(const Word *word, const char *text) {
    return (size_t)word->length == strlen(text) && word_starts_with(word, text);
}

bool words_match(const Word *a, const Word *b) {
    return a->length == b->length && !strncmp(a->start, b->start, (size_t)a->length);
}

bool word_is_name(const Word *word) {
    return is_name_character(*word->start) && !isdigit((unsigned char)*word->start);
}

// What lies between a bracket and its partner, or the end.
static Phrase inside_brackets(const Word *open, const char *close, const Word *end) {
    const Word *at = open + 1;
    for (int depth = 1; at < end; at++)
        if ((depth += words_match(at, open) - word_is(at, close)) == 0)
            break;
    return (Phrase){open + 1, at};
}

static Definition read_macro(const Word *name) {
    Definition macro = {.body = {name + 1, name + 1}};
    while (macro.body.end->directive == name->directive)
        macro.body.end++;
    if (name->start[name->length] == '(') {
        macro.parameters = inside_brackets(name + 1, ")", macro.body.end);
        macro.body.first = macro.parameters.end + (macro.parameters.end < macro.body.end);
    }
    return macro;
}

bool read_definition(const SourceWords *source, const Word *name, Definition *definition) {
    if (name->directive && word_is(name - 1, "define") && word_is(name - 2, "#")) {
        *definition = read_macro(name);
        return true;
    }
    if (!word_is(name + 1, "("))
        return false;
    definition->parameters = inside_brackets(name + 1, ")", source->all.end);
    const Word *next = definition->parameters.end + 1;
    if (next >= source->all.end || !word_is(next, "{"))
        return false;
    definition->body = inside_brackets(next, "}", source->all.end);
    return true;
}
