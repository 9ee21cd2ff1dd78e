#include "worker/device/opencl/image_uses.h"

#include "worker/device/source_words.h"

#include <string.h>

enum { MOST_DEPTH = 16, MOST_CALLS = 4096 };

typedef struct {
    SourceWords source;
    int depth, calls;
} Search;

static Formats formats_in(Search *search, Phrase body, const Word *image);

// For read_imagef and its kin; 0 for any other name.
static Formats formats_of_builtin(const Word *name) {
    if (word_is(name, "read_imagei") || word_is(name, "write_imagei"))
        return formats_read_as(ASSAY_SIGNED);
    if (word_is(name, "read_imageui") || word_is(name, "write_imageui"))
        return formats_read_as(ASSAY_UNSIGNED);
    const bool is_real = word_is(name, "read_imagef") || word_is(name, "write_imagef") ||
                         word_is(name, "read_imageh") || word_is(name, "write_imageh");
    return is_real ? formats_read_as(ASSAY_FLOATING) : 0;
}

// The last word of the parameter at that place; or NULL, also if an #if may move it.
static const Word *parameter_name(Phrase parameters, int place) {
    int depth = 0;
    for (const Word *at = parameters.first; at < parameters.end && !word_is(at, "#"); at++) {
        depth += word_is(at, "(") - word_is(at, ")");
        place -= depth == 0 && word_is(at, ",");
        if (place == 0 && depth == 0 && (at + 1 == parameters.end || word_is(at + 1, ",")))
            return word_is_name(at) ? at : NULL;
    }
    return NULL;
}

static Formats formats_of_call(Search *search, const Word *callee, int place);

static Formats formats_of_definition(Search *search, const Definition *definition, int place) {
    const Phrase body = definition->body;
    if (!definition->parameters.first)
        return body.end - body.first == 1 ? formats_of_call(search, body.first, place) : ANY_FORMAT;
    const Word *name = parameter_name(definition->parameters, place);
    return name ? formats_in(search, body, name) : ANY_FORMAT;
}

static Formats formats_of_call(Search *search, const Word *callee, int place) {
    if (formats_of_builtin(callee) || word_starts_with(callee, "get_image_"))
        return formats_of_builtin(callee);
    if (search->depth == MOST_DEPTH || ++search->calls > MOST_CALLS)
        return ANY_FORMAT;
    Formats formats = 0;
    bool is_defined = false;
    search->depth++;
    for (const Word *at = search->source.all.first; at < search->source.all.end; at++) {
        Definition definition;
        if (!words_match(at, callee) || !read_definition(&search->source, at, &definition))
            continue;
        formats |= formats_of_definition(search, &definition, place);
        is_defined = true;
    }
    search->depth--;
    return is_defined ? formats : ANY_FORMAT;
}

// Finds the call that the word is an argument of.
static Formats formats_of_mention(Search *search, Phrase body, const Word *mention) {
    int depth = 0;
    int place = 0;
    for (const Word *at = mention - 1; at > body.first && !word_is(at, ";"); at--) {
        place += depth == 0 && word_is(at, ",");
        depth += word_is(at, ")") - word_is(at, "(");
        if (depth < 0 && word_is_name(at - 1))
            return word_is(at - 2, "#") ? ANY_FORMAT : formats_of_call(search, at - 1, place);
        depth = assay_max(depth, 0);
    }
    return ANY_FORMAT;
}

static Formats formats_in(Search *search, Phrase body, const Word *image) {
    Formats formats = 0;
    for (const Word *at = body.first; at < body.end && formats != ANY_FORMAT; at++)
        if (words_match(at, image) && !word_is(at - 1, "."))
            formats |= formats_of_mention(search, body, at);
    return formats;
}

Formats opencl_formats_used(const Launch *launch, const char *parameter) {
    Search search = {source_words(launch)};
    const Word image = {parameter, (int)strlen(parameter)};
    Formats formats = 0;
    for (const Word *at = search.source.all.first; at < search.source.all.end; at++) {
        Definition entry;
        if (word_is(at, launch->entry) && read_definition(&search.source, at, &entry))
            formats |= formats_in(&search, entry.body, &image);
    }
    source_words_free(&search.source);
    return formats ? formats : ANY_FORMAT;
}
