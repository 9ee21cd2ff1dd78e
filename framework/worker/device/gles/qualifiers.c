#include "worker/device/gles/qualifiers.h"

#include "worker/device/source_words.h"

#include <stdio.h>

enum { MOST_DEPTH = 8, MOST_WORDS = 4096 };

typedef struct {
    SourceWords source;
    Qualifiers found;
    int words_left; // for one declaration, since macros can multiply without end
} Search;

static void note_word(Search *search, const Word *word, int depth) {
    if (!word_is_name(word) || depth > MOST_DEPTH || search->words_left-- <= 0)
        return;
    char text[WORD_SIZE];
    snprintf(text, sizeof text, "%.*s", word->length, word->start);
    if (__builtin_popcountll(formats_named(text)) == 1)
        search->found.formats |= formats_named(text);
    search->found.is_read_only |= word_is(word, "readonly");
    search->found.is_write_only |= word_is(word, "writeonly");
    for (const Word *at = search->source.all.first; at < search->source.all.end; at++) {
        Definition macro;
        if (at->directive && words_match(at, word) && read_definition(&search->source, at, &macro))
            for (const Word *inner = macro.body.first; inner < macro.body.end; inner++)
                note_word(search, inner, depth + 1);
    }
}

// Whether these words, which end with ";" outside any braces, declare that name or any uniform.
static bool declares(Phrase statement, const char *name) {
    for (const Word *at = statement.first; at < statement.end; at++)
        if (!at->directive && word_is(at, name ? name : "uniform"))
            return true;
    return false;
}

static void note_declaration(Search *search, Phrase statement) {
    search->words_left = MOST_WORDS;
    // The last word is the uniform's name, which may look like a format.
    for (const Word *at = statement.first; at < statement.end - 1; at++)
        if (!at->directive)
            note_word(search, at, 0);
}

Qualifiers gles_qualifiers(const Launch *launch, const char *name) {
    Search search = {source_words(launch)};
    Phrase statement = {search.source.all.first};
    int depth = 0;
    for (const Word *at = search.source.all.first; at < search.source.all.end; at++) {
        if (at->directive || !(word_is(at, ";") || word_is(at, "{") || word_is(at, "}")))
            continue;
        statement.end = at;
        if (depth == 0 && word_is(at, ";") && declares(statement, name))
            note_declaration(&search, statement);
        depth = assay_max(depth + word_is(at, "{") - word_is(at, "}"), 0);
        statement.first = at + 1;
    }
    source_words_free(&search.source);
    return search.found;
}
