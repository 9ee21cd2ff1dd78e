#include "runner/files/json_stream.h"

#include "core/base.h"
#include "runner/files/json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ELEMENT_GIB = 1 };

static const size_t STYLE_FLAGS[] = {
    [STYLE_FILE] = JSON_INDENT(1) | JSON_REAL_PRECISION(9),
    [STYLE_JOURNAL] = JSON_COMPACT,
    [STYLE_PAGE] = JSON_COMPACT | JSON_REAL_PRECISION(6),
};

static void new_line(const JsonWriter *writer) {
    if (writer->style != STYLE_FILE)
        return;
    putc_unlocked('\n', writer->file);
    for (int i = 0; i < writer->depth; i++)
        putc_unlocked(' ', writer->file);
}

// Indents what Jansson gives. With '<' escaped, nothing in a page's data can end its script.
static int put_text(const char *text, size_t size, void *context) {
    const JsonWriter *writer = context;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\n')
            new_line(writer);
        else if (text[i] == '<' && writer->style == STYLE_PAGE)
            fputs("\\u003c", writer->file);
        else
            putc_unlocked(text[i], writer->file);
    }
    return 0;
}

static void put_value(JsonWriter *writer, json_t *value) {
    json_dump_callback(value, put_text, writer, STYLE_FLAGS[writer->style] | JSON_ENCODE_ANY);
    json_decref(value);
}

static void begin_element(JsonWriter *writer, const char *key) {
    if (writer->needs_comma)
        fputc(',', writer->file);
    if (writer->depth > 0)
        new_line(writer);
    if (key) {
        put_value(writer, json_text(key));
        fputs(writer->style == STYLE_FILE ? ": " : ":", writer->file);
    }
}

void json_write_open(JsonWriter *writer, const char *key, char bracket) {
    begin_element(writer, key);
    fputc(bracket, writer->file);
    writer->depth++;
    writer->needs_comma = false;
}

void json_write_close(JsonWriter *writer, char bracket) {
    writer->depth--;
    if (writer->needs_comma)
        new_line(writer);
    fputc(bracket, writer->file);
    writer->needs_comma = true;
}

void json_write(JsonWriter *writer, const char *key, json_t *value) {
    if (!value)
        return;
    begin_element(writer, key);
    put_value(writer, value);
    writer->needs_comma = true;
}

void json_print(FILE *file, json_t *document) {
    json_write(&(JsonWriter){file, STYLE_FILE}, NULL, document);
    fputc('\n', file);
}

static int present_line(const JsonReader *reader) {
    int line = reader->line;
    for (size_t i = 0; i < reader->length; i++)
        line += reader->text[i] == '\n';
    return line;
}

static int take_byte(JsonReader *reader) {
    const int byte = getc_unlocked(reader->file);
    if (byte == EOF && ferror(reader->file))
        die("%s: %s", reader->path, strerror(errno));
    if (byte == EOF)
        return EOF;
    if (reader->length + 1 == reader->capacity) {
        if (reader->capacity >= (size_t)MAX_ELEMENT_GIB << 30)
            die("%s:%d: this value is larger than %d GiB, the limit", reader->path, reader->line,
                MAX_ELEMENT_GIB);
        reader->capacity *= 2;
        reader->text = reallocate(reader->text, reader->capacity, 1);
    }
    reader->text[reader->length++] = (char)byte;
    return byte;
}

static void put_back_byte(JsonReader *reader) {
    ungetc((unsigned char)reader->text[--reader->length], reader->file);
}

// Skips blanks, and returns the byte that comes next.
static int peek(JsonReader *reader) {
    int byte = take_byte(reader);
    while (byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t')
        byte = take_byte(reader);
    if (byte != EOF)
        put_back_byte(reader);
    return byte;
}

static bool accept(JsonReader *reader, int byte) {
    return peek(reader) == byte && take_byte(reader) == byte;
}

static noreturn void refuse(JsonReader *reader, const char *expected) {
    const bool has_ended = peek(reader) == EOF;
    die("%s:%d: %s expected%s", reader->path, present_line(reader), expected,
        has_ended ? " near end of file" : "");
}

JsonReader json_read_begin(const char *path) {
    JsonReader reader = {path, fopen(path, "rbe"), .capacity = 4096, .line = 1};
    if (!reader.file)
        die("%s: %s", path, strerror(errno));
    reader.text = allocate(reader.capacity, 1);
    // A byte-order mark may come first.
    if (peek(&reader) == 0xFF || peek(&reader) == 0xFE)
        die("%s is UTF-16; save it as UTF-8", path);
    if (accept(&reader, 0xEF) && !(accept(&reader, 0xBB) && accept(&reader, 0xBF)))
        refuse(&reader, "'{'");
    return reader;
}

void json_read_end(JsonReader *reader) {
    if (peek(reader) != EOF)
        refuse(reader, "end of file");
    fclose(reader->file);
    free(reader->text);
}

bool json_read_open(JsonReader *reader, char bracket) {
    if (!accept(reader, bracket))
        return false;
    reader->needs_comma = false;
    return true;
}

bool json_read_next(JsonReader *reader, char bracket) {
    const bool has_ended = accept(reader, bracket);
    if (!has_ended && reader->needs_comma && !accept(reader, ','))
        refuse(reader, bracket == '}' ? "',' or '}'" : "',' or ']'");
    reader->needs_comma = true;
    peek(reader);
    reader->line = present_line(reader);
    reader->length = 0;
    return !has_ended;
}

// Jansson gets one byte at a time, so that it takes nothing of the next element.
static size_t feed(void *buffer, size_t size, void *reader) {
    (void)size;
    const int byte = take_byte(reader);
    *(char *)buffer = (char)byte;
    return byte != EOF;
}

json_t *json_read_value(JsonReader *reader) {
    const int line = present_line(reader);
    const size_t start = reader->length;
    json_error_t error;
    json_t *value = json_load_callback(
        feed, reader, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &error);
    if (!value)
        die("%s:%d: %s", reader->path, line + error.line - 1, error.text);
    // Only the byte after a number shows that it has ended.
    if (reader->length > start + (size_t)error.position)
        put_back_byte(reader);
    return value;
}

char *json_read_key(JsonReader *reader) {
    if (peek(reader) != '"')
        refuse(reader, "a key");
    json_t *string = json_read_value(reader);
    char *key = text_copy(json_string_value(string));
    json_decref(string);
    if (!accept(reader, ':'))
        refuse(reader, "':'");
    return key;
}

int json_read_line_of(JsonReader *reader, const char *key) {
    reader->text[reader->length] = '\0';
    char *quoted = text_format("\"%s\"", key);
    const int line = assay_max(text_find_line(reader->text, quoted), 1);
    free(quoted);
    return reader->line + line - 1;
}
