// Shorthands for Jansson, whose values are the runner's record of results.
#ifndef ASSAY_RUNNER_FILES_JSON_H
#define ASSAY_RUNNER_FILES_JSON_H

#include <jansson.h>

// JSON must be UTF-8. In a text that is not, each byte above 127 is spelled as %E9 is.
json_t *json_text(const char *text);

// Appends each line of `lines`, which may be NULL, to the array under `key`.
void json_add_lines(json_t *object, const char *key, const char *lines);

// These give "" and 0 for what is missing or of another type.
const char *json_text_at(const json_t *object, const char *key);
const char *json_text_in(const json_t *array, size_t index);
double json_number_at(const json_t *object, const char *key);

#endif
