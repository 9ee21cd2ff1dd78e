// Reads JSON that a person or another tool may have saved again. Every fault ends the program.
#ifndef ASSAY_RUNNER_FILES_JSON_FILE_H
#define ASSAY_RUNNER_FILES_JSON_FILE_H

#include <jansson.h>

typedef enum {
    FIELD_AS_IT_IS,
    FIELD_NUMBER, // or a list of them; quotes are taken off
    FIELD_TEXT,   // a number is put in quotes
    FIELD_WORD,   // put in lower case
} FieldKind;

// Some keys of an object. A list of fields ends with a zeroed one.
typedef struct JsonField {
    const char *keys; // one, or several parted by spaces; or ANY_KEY, where they are names
    FieldKind kind;
    const struct JsonField *inner; // of a value that is an object
} JsonField;

#define ANY_KEY "*"

// Gives keys the letter case, and values the kind, that the fields have, and refuses any other
// key. The document's "format" must be from 1 to `format`; `what` names such a file in messages.
json_t *json_read_file(const char *path, const char *what, int format, const JsonField *fields);

json_t *results_read(const char *path);

#endif
