#include "runner/files/json_file.h"

#include "core/base.h"
#include "core/files.h"
#include "results/report.h"
#include "runner/files/json.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_GIB = 2 };

typedef struct {
    const char *path, *text;
} Reader;

// Jansson keeps no places, so this is the first line that has the key.
static int line_of(const Reader *reader, const char *key) {
    char *quoted = text_format("\"%s\"", key);
    const int line = assay_max(text_find_line(reader->text, quoted), 1);
    free(quoted);
    return line;
}

static _Noreturn void refuse_unknown(const Reader *reader, const JsonField *fields,
                                     const char *key) {
    char *keys = NULL;
    for (; fields->keys; fields++)
        text_append(&keys, " ", "%s", fields->keys);
    die("%s:%d: unknown key '%s'%s", reader->path, line_of(reader, key), key,
        suggest_word(keys, key));
}

// Returns NULL if no field has the key.
static const JsonField *find_field(const JsonField *fields, const char *key,
                                   char spelling[WORD_SIZE]) {
    for (; fields->keys; fields++) {
        if (strcasecmp(fields->keys, key) == 0 && memccpy(spelling, fields->keys, 0, WORD_SIZE))
            return fields;
        for (const char *keys = fields->keys; next_word(&keys, spelling);)
            if (strcasecmp(spelling, key) == 0)
                return fields;
    }
    return NULL;
}

// Returns a new reference. A value that cannot be of the kind stays as it is.
static json_t *of_kind(json_t *value, FieldKind kind) {
    for (size_t i = 0; i < json_array_size(value); i++)
        json_array_set_new(value, i, of_kind(json_array_get(value, i), kind));
    if (kind == FIELD_TEXT && json_is_integer(value))
        return json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (kind == FIELD_NUMBER && json_is_string(value)) {
        json_t *number = json_loads(json_string_value(value), JSON_DECODE_ANY, NULL);
        if (json_is_number(number))
            return number;
        json_decref(number);
    }
    if (kind == FIELD_WORD && json_is_string(value)) {
        char *word = text_copy(json_string_value(value));
        for (char *at = word; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        json_string_set(value, text_trim(word));
        free(word);
    }
    return json_incref(value);
}

static void tidy_object(const Reader *reader, json_t *object, const JsonField *fields) {
    const bool has_names = text_equal(fields->keys, ANY_KEY);
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(object, next, key, value) {
        char spelling[WORD_SIZE];
        const JsonField *field = has_names ? fields : find_field(fields, key, spelling);
        if (!field)
            refuse_unknown(reader, fields, key);
        if (field->inner)
            tidy_object(reader, value, field->inner);
        const bool is_respelled = !has_names && !text_equal(key, spelling);
        if (is_respelled && json_object_get(object, spelling))
            die("%s:%d: the key '%s' is given twice", reader->path, line_of(reader, key), key);
        json_object_set_new(object, is_respelled ? spelling : key, of_kind(value, field->kind));
        if (is_respelled)
            json_object_del(object, key);
    }
}

// That of a later Assay is checked before its keys, which may be new.
static void check_format(const char *path, json_t *document, const char *what, int latest) {
    double format = 0;
    const char *key;
    json_t *value;
    json_object_foreach(document, key, value) {
        json_t *number = strcasecmp(key, "format") == 0 ? of_kind(value, FIELD_NUMBER) : NULL;
        format = number ? json_number_value(number) : format;
        json_decref(number);
    }
    if (format < 1)
        die("%s is not %s: it needs a \"format\"", path, what);
    if (format > latest)
        die("%s has format %g, from a later Assay; this one reads up to %d", path, format, latest);
}

json_t *json_read_file(const char *path, const char *what, int format, const JsonField *fields) {
    size_t size = 0;
    char *text = read_file(path, (size_t)MAX_FILE_GIB << 30, &size);
    if (!text && errno == EFBIG)
        die("%s is larger than %d GiB, the limit", path, MAX_FILE_GIB);
    if (!text)
        die("%s: %s", path, strerror(errno));
    if (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0)
        die("%s is UTF-16; save it as UTF-8", path);
    const size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *document = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &error);
    if (!document)
        die("%s:%d: %s", path, error.line, error.text);
    check_format(path, document, what, format);
    const Reader reader = {path, text};
    tidy_object(&reader, document, fields);
    free(text);
    return document;
}

static const JsonField INTERVAL[] = {{"median ratio low high", FIELD_NUMBER}, {"over"}, {0}};
static const JsonField NUMBERS[] = {{ANY_KEY, FIELD_NUMBER}, {0}};
static const JsonField TEXTS[] = {{ANY_KEY, FIELD_TEXT}, {0}};
static const JsonField DETAILS[] = {
    {"share instructions mhz", FIELD_NUMBER}, {"bound device name core governor"}, {0}};

static const JsonField RESULT[] = {
    {"status", FIELD_WORD},
    {"backend operator variant suite", FIELD_TEXT},
    {"params", .inner = TEXTS},
    {"errors expected_errors infos measurements flags"},
    {"flops bytes error_bound_used instructions samples_ns batch sampling_seconds cliff findings "
     "machine cases layers macs sum_of_layers_ns output_rms share vector_bits",
     FIELD_NUMBER},
    {"time_ns speedup slowdown", .inner = INTERVAL},
    {"phases_ns", .inner = NUMBERS},
    {"roofline baseline cpu", .inner = DETAILS},
    {"timer cache swept tuning sampled reason rerun map smallest repeats regressed unpaired"},
    {"newly_failing layer fused output name layout weights inputs outputs memory_bytes"},
    {0},
};

static const JsonField RESULTS[] = {{ANY_KEY, .inner = RESULT}, {0}};

static const JsonField MACHINE[] = {
    {"host system architecture cpu features cores cpus emulated compiler optimization sanitizer",
     FIELD_TEXT},
    {"vector_bits", FIELD_TEXT},
    {"worker devices limits other_workers"},
    {0},
};

static const JsonField RUN[] = {
    {"format seconds", FIELD_NUMBER},
    {"Version CommandLine Seed Iterations Threads date shard selection", FIELD_TEXT},
    {"tests", .inner = RESULTS},
    {"network", .inner = RESULT},
    {"machine", .inner = MACHINE},
    {"Dataset mode"},
    {"partial machines errors notes flags sweeps departed list_tests"},
    {0},
};

json_t *results_read(const char *path) {
    json_t *document = json_read_file(path, "a results file", RESULTS_FORMAT, RUN);
    if (!json_is_object(json_object_get(document, "tests")))
        die("%s is not a results file: it needs \"tests\"", path);
    const char *name;
    json_t *result;
    json_object_foreach(json_object_get(document, "tests"), name, result) {
        const json_t *time = json_object_get(result, "time_ns");
        if (result_status(result) == STATUS_COUNT)
            die("%s: %s has no valid \"status\"", path, name);
        if (time && !(json_number_at(time, "low") > 0 && json_number_at(time, "median") > 0 &&
                      json_number_at(time, "high") > 0))
            die("%s: \"time_ns\" of %s must hold positive numbers for median, low and high", path,
                name);
    }
    return document;
}
