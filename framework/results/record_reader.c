#include "results/record_reader.h"

#include "results/store.h"
#include "runner/files/json_stream.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Reading goes on after a fault, because a later format, which would explain it, may yet be found.
typedef struct {
    char *message; // of the first one
    char *key;     // to be looked for in the file
    int line;      // 0 until that has been done
} Fault;

ASSAY_PRINTF(3) static void note_fault(Fault *fault, const char *key, const char *format, ...) {
    if (fault->message)
        return;
    va_list args;
    va_start(args, format);
    *fault = (Fault){text_vformat(format, args), text_copy(key)};
    va_end(args);
}

// Returns a new reference to the number that the value is or quotes, or NULL.
static json_t *to_number(json_t *value) {
    json_t *number = json_is_string(value)
                         ? json_loads(json_string_value(value), JSON_DECODE_ANY, NULL)
                         : json_incref(value);
    if (json_is_number(number))
        return number;
    json_decref(number);
    return NULL;
}

// Each of these returns NULL, or else what the value should have been.
static const char *read_real(json_t *value, double *real) {
    json_t *number = to_number(value);
    if (!number)
        return "a number";
    *real = json_number_value(number);
    json_decref(number);
    return NULL;
}

static const char *read_int(json_t *value, int64_t *whole) {
    json_t *number = to_number(value);
    const double real = json_real_value(number);
    const bool is_whole = number && real == trunc(real) && fabs(real) < 0x1p63;
    if (is_whole)
        *whole = json_is_integer(number) ? json_integer_value(number) : (int64_t)real;
    json_decref(number);
    return is_whole ? NULL : "a whole number";
}

static const char *read_text(const json_t *value, char **text) {
    if (json_is_string(value))
        *text = text_copy(json_string_value(value));
    else if (json_is_number(value))
        *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    return *text ? NULL : "text";
}

static const char *read_status(const json_t *value, Status *status) {
    char *copy = text_copy(or_empty(json_string_value(value)));
    const char *word = text_trim(copy);
    *status = 0;
    while (*status < STATUS_COUNT && strcasecmp(word, STATUS_NAMES[*status]) != 0)
        ++*status;
    free(copy);
    return *status < STATUS_COUNT ? NULL : "a status, such as passed or failed";
}

static void read_record(const Schema *schema, void *record, const char *key, json_t *value,
                        Fault *fault);

static const char *read_list(const Field *field, void *record, const char *key, json_t *value,
                             Fault *fault) {
    const Schema *schema = field->schema;
    if (schema->is_named ? !json_is_object(value) : !json_is_array(value))
        return schema->is_named ? "an object" : "a list";
    field_set_list(field, record);
    for (size_t i = 0; i < json_array_size(value); i++)
        read_record(schema, field_add_item(field, record), key, json_array_get(value, i), fault);
    const char *name;
    json_t *named;
    json_object_foreach (value, name, named) {
        void *item = field_add_item(field, record);
        *(char **)item = text_copy(name);
        read_record(schema, item, name, named, fault);
    }
    return NULL;
}

static const char *read_by_kind(const Field *field, void *record, const char *key, json_t *value,
                                Fault *fault) {
    void *member = field_in(field, record);
    switch (field->kind) {
    case FIELD_TEXT:
        return read_text(value, member);
    case FIELD_BOOL:
        *(bool *)member = json_is_true(value);
        return json_is_boolean(value) ? NULL : "true or false";
    case FIELD_STATUS:
        return read_status(value, member);
    case FIELD_INT:
        return read_int(value, member);
    case FIELD_REAL:
        return read_real(value, member);
    case FIELD_OPTIONAL_INT:
        ((OptionalInt *)member)->is_set = true;
        return read_int(value, &((OptionalInt *)member)->value);
    case FIELD_OPTIONAL_REAL:
        ((OptionalReal *)member)->is_set = true;
        return read_real(value, &((OptionalReal *)member)->value);
    case FIELD_OBJECT:
        read_record(field->schema, field_create_object(field, record), key, value, fault);
        return NULL;
    case FIELD_LIST:
        return read_list(field, record, key, value, fault);
    case FIELD_RESULTS:
        break; // an object of results is read from the file, and never comes here
    }
    return "an object";
}

static bool is_required(const Field *field) {
    const bool is_bare_value = !*field->key && field->kind != FIELD_OBJECT;
    return is_bare_value || field->kind == FIELD_INT || field->kind == FIELD_REAL ||
           field->kind == FIELD_STATUS;
}

static void read_field(const Field *field, void *record, const char *key, json_t *value,
                       Fault *fault) {
    if (json_is_null(value) && !is_required(field))
        return;
    const char *expected = read_by_kind(field, record, key, value, fault);
    if (expected)
        note_fault(fault, key, "\"%s\" must hold %s%s", key, expected,
                   *field->key ? "" : " in each place");
}

// Returns NULL for a key that is unknown, or is in `seen` already.
static const Field *claim_field(const Schema *schema, const char *key, bool *seen, Fault *fault) {
    const Field *field = schema_find(schema, key);
    if (field && !seen[field - schema->fields]) {
        seen[field - schema->fields] = true;
        return field;
    }
    if (field) {
        note_fault(fault, key, "the key '%s' is given twice", key);
    } else if (!fault->message) {
        char *keys = NULL;
        for (const Field *known = schema->fields; known->key; known++)
            text_append(&keys, " ", "%s", known->key);
        char *suggestion = suggest_word(keys, key);
        note_fault(fault, key, "unknown key '%s'%s", key, suggestion);
        free(suggestion);
        free(keys);
    }
    return NULL;
}

static void read_record(const Schema *schema, void *record, const char *key, json_t *value,
                        Fault *fault) {
    if (schema_is_bare(schema)) {
        read_field(schema->fields, record, key, value, fault);
        return;
    }
    bool *seen = allocate((size_t)schema_field_count(schema), sizeof *seen);
    const char *inner_key;
    json_t *inner;
    json_object_foreach (value, inner_key, inner) {
        const Field *field = claim_field(schema, inner_key, seen, fault);
        if (field)
            read_field(field, record, inner_key, inner, fault);
    }
    if (!json_is_object(value) || (schema->is_valid && !schema->is_valid(record)))
        note_fault(fault, key, "\"%s\" must hold %s", key,
                   schema->demand ? schema->demand : "an object");
    for (const Field *field = schema->fields; field->key; field++)
        if (is_required(field) && !seen[field - schema->fields])
            note_fault(fault, key, "\"%s\" needs \"%s\"", key, field->key);
    free(seen);
}

char *record_from_json(const Schema *schema, void *record, const char *name, json_t *value) {
    Fault fault = {0};
    read_record(schema, record, name, value, &fault);
    free(fault.key);
    return fault.message;
}

// Jansson keeps no places, so a new fault is looked for while its element's text is still at hand.
static void locate_fault(JsonReader *reader, Fault *fault) {
    if (fault->message && fault->line == 0)
        fault->line = json_read_line_of(reader, fault->key);
}

static ResultStore *stream_results(JsonReader *reader, Fault *fault) {
    ResultStore *store = store_create();
    while (json_read_next(reader, '}')) {
        Result result = {json_read_key(reader)};
        json_t *value = json_read_value(reader);
        if (store_holds(store, result.name))
            note_fault(fault, result.name, "the key '%s' is given twice", result.name);
        read_record(&RESULT_SCHEMA, &result, result.name, value, fault);
        locate_fault(reader, fault);
        if (!fault->message)
            store_put(store, &result);
        json_decref(value);
        record_clear(&RESULT_SCHEMA, &result);
    }
    return store;
}

static void stream_list(JsonReader *reader, const Field *field, void *record, Fault *fault) {
    field_set_list(field, record);
    while (json_read_next(reader, ']')) {
        json_t *value = json_read_value(reader);
        read_record(field->schema, field_add_item(field, record), field->key, value, fault);
        locate_fault(reader, fault);
        json_decref(value);
    }
}

// With no `field`, the value is passed over.
static void stream_field(JsonReader *reader, const Field *field, void *record, const char *key,
                         Fault *fault) {
    if (field && field->kind == FIELD_RESULTS && json_read_open(reader, '{')) {
        *(ResultStore **)field_in(field, record) = stream_results(reader, fault);
    } else if (field && field->kind == FIELD_LIST && !field->schema->is_named &&
               json_read_open(reader, '[')) {
        stream_list(reader, field, record, fault);
    } else {
        json_t *value = json_read_value(reader);
        if (field)
            read_field(field, record, key, value, fault);
        locate_fault(reader, fault);
        json_decref(value);
    }
}

void record_read_file(const char *path, const DocumentKind *kind, void *record) {
    JsonReader reader = json_read_begin(path);
    Fault fault = {0};
    bool *seen = allocate((size_t)schema_field_count(kind->schema), sizeof *seen);
    const bool is_object = json_read_open(&reader, '{');
    if (!is_object)
        json_decref(json_read_value(&reader));
    while (is_object && json_read_next(&reader, '}')) {
        char *key = json_read_key(&reader);
        const Field *field = claim_field(kind->schema, key, seen, &fault);
        stream_field(&reader, field, record, key, &fault);
        free(key);
    }
    json_read_end(&reader);
    free(seen);
    const int64_t format = *(const int64_t *)field_in(kind->schema->fields, record);
    if (format < 1)
        die("%s is not %s: it needs a \"format\"", path, kind->description);
    if (format > kind->latest_format)
        die("%s has format %" PRId64 ", from a later Assay; this one reads up to %d", path, format,
            kind->latest_format);
    if (fault.message)
        die("%s:%d: %s", path, fault.line, fault.message);
}
