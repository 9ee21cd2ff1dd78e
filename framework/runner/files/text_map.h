// A number for each text, in the order that the texts were first added.
#ifndef ASSAY_RUNNER_FILES_TEXT_MAP_H
#define ASSAY_RUNNER_FILES_TEXT_MAP_H

#include <stdbool.h>
#include <stdint.h>

typedef struct TextMap TextMap;

TextMap *text_map_create(void);
void text_map_free(TextMap *map);

bool text_map_has(const TextMap *map, const char *text);

// Returns 0 for a text that is not there.
int64_t text_map_get(const TextMap *map, const char *text);

void text_map_set(TextMap *map, const char *text, int64_t number);

// Adds 1 to the text's number, and returns the sum.
int64_t text_map_count(TextMap *map, const char *text);

void text_map_remove(TextMap *map, const char *text);

// for (const char *text = NULL; (text = text_map_next(map, text));)
const char *text_map_next(const TextMap *map, const char *previous);

#endif
