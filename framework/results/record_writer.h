// Writes records as JSON, by their tables.
#ifndef ASSAY_RESULTS_RECORD_WRITER_H
#define ASSAY_RESULTS_RECORD_WRITER_H

#include "results/record.h"
#include "runner/files/json_stream.h"

// `key` is as for json_write().
void record_write(JsonWriter *writer, const char *key, const Schema *schema, const void *record);

// Writes a whole document in the style of a file.
void record_print(FILE *file, const Schema *schema, const void *record);

// The value of a member that is present, and is neither an object nor a list. The caller releases
// it.
json_t *field_to_json(const Field *field, const void *record);

#endif
