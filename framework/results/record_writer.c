#include "results/record_writer.h"

#include "results/store.h"
#include "runner/files/json.h"

json_t *field_to_json(const Field *field, const void *record) {
    const void *member = field_in(field, record);
    switch (field->kind) {
    case FIELD_TEXT:
        return json_text(*(char *const *)member);
    case FIELD_BOOL:
        return json_true();
    case FIELD_STATUS:
        return json_string(STATUS_NAMES[*(const Status *)member]);
    case FIELD_INT:
        return json_integer(*(const int64_t *)member);
    case FIELD_REAL:
        return json_real(*(const double *)member);
    case FIELD_OPTIONAL_INT:
        return json_integer(((const OptionalInt *)member)->value);
    case FIELD_OPTIONAL_REAL:
        return json_real(((const OptionalReal *)member)->value);
    case FIELD_OBJECT:
    case FIELD_LIST:
    case FIELD_RESULTS:
        break;
    }
    return NULL;
}

static void write_list(JsonWriter *writer, const char *key, const Schema *schema, AnyList list) {
    json_write_open(writer, key, schema->is_named ? '{' : '[');
    for (int i = 0; i < list.count; i++) {
        const void *item = list.items + (size_t)i * schema->size;
        record_write(writer, schema->is_named ? *(char *const *)item : NULL, schema, item);
    }
    json_write_close(writer, schema->is_named ? '}' : ']');
}

static void write_results(JsonWriter *writer, const char *key, const ResultStore *store) {
    json_write_open(writer, key, '{');
    for (ResultWalk walk = {store}; walk_next(&walk);)
        record_write(writer, walk.result->name, &RESULT_SCHEMA, walk.result);
    json_write_close(writer, '}');
}

static void write_value(JsonWriter *writer, const char *key, const Field *field,
                        const void *record) {
    if (!field_is_present(field, record))
        json_write(writer, key, json_null());
    else if (field->kind == FIELD_OBJECT)
        record_write(writer, key, field->schema, field_object(field, record));
    else if (field->kind == FIELD_LIST)
        write_list(writer, key, field->schema, field_list(field, record));
    else if (field->kind == FIELD_RESULTS)
        write_results(writer, key, field_object(field, record));
    else
        json_write(writer, key, field_to_json(field, record));
}

void record_write(JsonWriter *writer, const char *key, const Schema *schema, const void *record) {
    if (schema_is_bare(schema)) {
        write_value(writer, key, schema->fields, record);
        return;
    }
    json_write_open(writer, key, '{');
    for (const Field *field = schema->fields; field->key; field++)
        if (field_is_present(field, record) && !(field->is_off_page && writer->style == STYLE_PAGE))
            write_value(writer, field->key, field, record);
    json_write_close(writer, '}');
}

void record_print(FILE *file, const Schema *schema, const void *record) {
    record_write(&(JsonWriter){file, STYLE_FILE}, NULL, schema, record);
    fputc('\n', file);
}
