#include "runner/files/json.h"

#include "core/base.h"

#include <stdlib.h>
#include <string.h>

static void *allocate_for_json(size_t size) {
    return reallocate(NULL, size, 1);
}

// When memory runs out, Jansson gives an error with no text, or quietly leaves a value out.
__attribute__((constructor)) static void check_json_allocations(void) {
    json_set_alloc_funcs(allocate_for_json, free);
}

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

const char *json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
