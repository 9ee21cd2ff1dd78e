// Reads records from JSON, by their tables.
//
// A person or another tool may have saved the file again. So keys and statuses may be in any letter
// case, a number may be quoted, a text may be a number, and null is taken as absent. An unknown or
// repeated key is a fault, and so is any other type.
#ifndef ASSAY_RESULTS_RECORD_READER_H
#define ASSAY_RESULTS_RECORD_READER_H

#include "results/record.h"

#include <jansson.h>

// Fills a zeroed record, which must be cleared even after a fault. Returns the first fault, to be
// freed, or NULL. `name` is what the message calls the value.
char *record_from_json(const Schema *schema, void *record, const char *name, json_t *value);

typedef struct {
    const char *description; // as in "a results file"
    const Schema *schema;    // whose first field is the int64_t "format"
    int latest_format;
} DocumentKind;

// Fills a zeroed record, holding only one result or one item of a list as JSON at a time. A fault
// ends the program.
void record_read_file(const char *path, const DocumentKind *kind, void *record);

#endif
