#include "runner/files/json.h"

#include "core/base.h"

#include <stdlib.h>
#include <string.h>

json_t *json_text(const char *text) {
    json_t *value = json_string(text);
    if (value)
        return value;
    char *plain = allocate(strlen(text) + 1, sizeof "%E9");
    for (char *end = plain; *text; text++)
        end += snprintf(end, sizeof "%E9", *text & 0x80 ? "%%%02X" : "%c", (unsigned char)*text);
    value = json_string(plain);
    free(plain);
    return value;
}

void json_add_lines(json_t *object, const char *key, const char *lines) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    char *copy = lines ? text_copy(lines) : NULL;
    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));)
        if (*line)
            json_array_append_new(json_object_get(object, key), json_text(line));
    free(copy);
}

const char *json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

const char *json_text_in(const json_t *array, size_t index) {
    const char *text = json_string_value(json_array_get(array, index));
    return text ? text : "";
}

double json_number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}
