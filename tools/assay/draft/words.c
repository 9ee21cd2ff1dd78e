#include "tools/assay/draft/words.h"

#include "runner/files/yaml_tree.h"

#include <ctype.h>
#include <stdlib.h>

const char *lasting(const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = text_vformat(format, args);
    va_end(args);
    return keep_forever(text);
}

static bool starts_word(const unsigned char *at) {
    return !isalnum(at[-1]) || !isdigit(at[-1]) != !isdigit(*at) ||
           (isupper(*at) && (islower(at[-1]) || islower(at[1])));
}

const char *words_of(const char *name) {
    char *words = keep_forever(allocate(2 * strlen(name) + 1, 1));
    char *end = words;
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (!isalnum(*at))
            continue;
        if (end > words && starts_word(at))
            *end++ = ' ';
        *end++ = (char)tolower(*at);
    }
    return words;
}

bool words_have_any(const char *words, const char *wanted) {
    char word[WORD_SIZE];
    while (next_word(&wanted, word))
        if (find_word(words, word) >= 0)
            return true;
    return false;
}

// Returns where the name ends in the text, if the text starts with it; or NULL.
static const char *skip_name(const char *text, const char *name) {
    for (name += strspn(name, "_ "); *name; name += 1 + strspn(name + 1, "_ ")) {
        text += strspn(text, "_ ");
        if (tolower((unsigned char)*text) != tolower((unsigned char)*name))
            return NULL;
        text++;
    }
    return text;
}

bool words_spell(const char *words, const char *name) {
    for (const char *at = words; *at && *name; at++) {
        const char *end = at == words || at[-1] == ' ' ? skip_name(at, name) : NULL;
        if (end && (!*end || *end == ' '))
            return true;
    }
    return false;
}

bool is_same_name(const char *a, const char *b) {
    const char *end = skip_name(a, b);
    return *b && end && !end[strspn(end, "_ ")];
}
