// A TextMap is a Jansson object, which is an ordered hash table.
#include "runner/files/text_map.h"

#include <jansson.h>

TextMap *text_map_create(void) {
    return (TextMap *)json_object();
}

void text_map_free(TextMap *map) {
    json_decref((json_t *)map);
}

bool text_map_has(const TextMap *map, const char *text) {
    return json_object_get((const json_t *)map, text) != NULL;
}

int64_t text_map_get(const TextMap *map, const char *text) {
    return json_integer_value(json_object_get((const json_t *)map, text));
}

void text_map_set(TextMap *map, const char *text, int64_t number) {
    json_object_set_new_nocheck((json_t *)map, text, json_integer(number));
}

int64_t text_map_count(TextMap *map, const char *text) {
    const int64_t count = text_map_get(map, text) + 1;
    text_map_set(map, text, count);
    return count;
}

void text_map_remove(TextMap *map, const char *text) {
    json_object_del((json_t *)map, text);
}

const char *text_map_next(const TextMap *map, const char *previous) {
    json_t *object = (json_t *)map;
    return json_object_iter_key(
        previous ? json_object_iter_next(object, json_object_key_to_iter(previous))
                 : json_object_iter(object));
}
