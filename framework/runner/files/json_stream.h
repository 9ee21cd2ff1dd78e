// JSON documents that are too large to hold, written and read one element at a time.
//
// Jansson does every key and value. These add only the brackets and commas between them.
#ifndef ASSAY_RUNNER_FILES_JSON_STREAM_H
#define ASSAY_RUNNER_FILES_JSON_STREAM_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum {
    STYLE_FILE,    // indented, with 9 digits
    STYLE_JOURNAL, // on one line, with every digit
    STYLE_PAGE,    // on one line, with 6 digits, and safe inside a script element
} JsonStyle;

typedef struct {
    FILE *file;
    JsonStyle style;
    int depth;
    bool needs_comma;
} JsonWriter;

// `key` is NULL for an item of a list, and for the document itself.
void json_write_open(JsonWriter *writer, const char *key, char bracket);
void json_write_close(JsonWriter *writer, char bracket);

// Takes the value. It writes nothing for NULL, which Jansson gives for a number that is not finite.
void json_write(JsonWriter *writer, const char *key, json_t *value);

// Writes a whole document in the style of a file, and takes it.
void json_print(FILE *file, json_t *document);

// Any fault in the file's syntax ends the program, with a message that gives the line.
typedef struct {
    const char *path;
    FILE *file;
    char *text; // what has been read of the present element
    size_t length, capacity;
    int line; // on which that text starts
    bool needs_comma;
} JsonReader;

JsonReader json_read_begin(const char *path);
void json_read_end(JsonReader *reader);

// Steps into the next value, if that starts with this bracket.
bool json_read_open(JsonReader *reader, char bracket);

// Moves on to the next element. Returns false, having stepped out, if `bracket` comes instead.
bool json_read_next(JsonReader *reader, char bracket);

// The caller frees the key, and releases the value.
char *json_read_key(JsonReader *reader);
json_t *json_read_value(JsonReader *reader);

// The first line of the present element that has the key, or else the element's own first line.
int json_read_line_of(JsonReader *reader, const char *key);

#endif
