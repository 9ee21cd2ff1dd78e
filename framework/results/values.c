#include "results/values.h"

#include "runner/files/json.h"
#include "runner/files/text_map.h"

#include <stdlib.h>
#include <string.h>

char *utf8_copy(const char *text) {
    if (!text)
        return NULL;
    json_t *valid = json_text(text);
    char *copy = text_copy(json_string_value(valid));
    json_decref(valid);
    return copy;
}

void text_set(char **member, const char *text) {
    char *copy = utf8_copy(text);
    free(*member);
    *member = copy;
}

void texts_add(Texts *texts, const char *lines) {
    texts->is_set = true;
    char *copy = lines ? text_copy(lines) : NULL;
    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));)
        if (*line)
            LIST_ADD(*texts, utf8_copy(line));
    free(copy);
}

void texts_add_format(Texts *texts, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *lines = text_vformat(format, args);
    va_end(args);
    texts_add(texts, lines);
    free(lines);
}

const char *texts_first(Texts texts) {
    return texts.count > 0 ? texts.items[0] : "";
}

void texts_drop_repeats(Texts *texts) {
    TextMap *seen = text_map_create();
    int kept = 0;
    for (int i = 0; i < texts->count; i++) {
        if (text_map_count(seen, texts->items[i]) == 1)
            texts->items[kept++] = texts->items[i];
        else
            free(texts->items[i]);
    }
    texts->count = kept;
    text_map_free(seen);
}

void texts_free(Texts *texts) {
    for (int i = 0; i < texts->count; i++)
        free(texts->items[i]);
    free(texts->items);
    *texts = (Texts){0};
}
