// Shorthands for Jansson.
#ifndef ASSAY_RUNNER_FILES_JSON_H
#define ASSAY_RUNNER_FILES_JSON_H

#include <jansson.h>

// JSON must be UTF-8. In a text that is not, each byte above 127 is spelled as %E9 is.
json_t *json_text(const char *text);

// Gives "" for what is missing or is no text.
const char *json_text_at(const json_t *object, const char *key);

#endif
