#include "results/record_reader.h"
#include "results/record_writer.h"
#include "results/run.h"
#include "tests/unit/suites.h"

#include <stdlib.h>

static void fill_record(const Schema *schema, void *record, int depth);

// Gives the member a value that no other member has, so that two rows of one member would show.
static void fill_field(const Field *field, void *record, int depth) {
    static int serial;
    void *member = field_in(field, record);
    serial++;
    switch (field->kind) {
    case FIELD_TEXT:
        *(char **)member = text_format("<\"text\" %d>", serial);
        break;
    case FIELD_BOOL:
        *(bool *)member = true;
        break;
    case FIELD_STATUS:
        *(Status *)member = STATUS_CRASHED;
        break;
    case FIELD_INT:
        *(int64_t *)member = ((int64_t)1 << 60) + serial;
        break;
    case FIELD_REAL:
        *(double *)member = serial / 3.0;
        break;
    case FIELD_OPTIONAL_INT:
        *(OptionalInt *)member = optional_int(serial);
        break;
    case FIELD_OPTIONAL_REAL:
        *(OptionalReal *)member = optional_real(serial / 7.0);
        break;
    case FIELD_OBJECT:
        fill_record(field->schema, field_create_object(field, record), depth + 1);
        break;
    case FIELD_LIST:
        field_set_list(field, record);
        for (int i = 0; i < 2 && depth < 5; i++)
            fill_record(field->schema, field_add_item(field, record), depth + 1);
        break;
    case FIELD_RESULTS:
        break;
    }
}

static void fill_record(const Schema *schema, void *record, int depth) {
    if (schema->is_named)
        fill_field(TEXT_SCHEMA.fields, record, depth);
    for (const Field *field = schema->fields; field->key; field++)
        fill_field(field, record, depth);
}

static json_t *to_json(const Schema *schema, const void *record) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    record_write(&(JsonWriter){file, STYLE_JOURNAL}, NULL, schema, record);
    fclose(file);
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    free(text);
    return value;
}

static void assert_survives_json(const Schema *schema, int absent_keys) {
    void *record = allocate(1, schema->size);
    void *read = allocate(1, schema->size);
    fill_record(schema, record, 0);
    if (schema->is_named)
        text_set(read, *(char **)record);
    json_t *value = to_json(schema, record);
    ck_assert_int_eq((int)json_object_size(value), schema_field_count(schema) - absent_keys);
    ck_assert_pstr_eq(record_from_json(schema, read, "record", value), NULL);
    ck_assert(record_equal(schema, record, read));
    json_decref(value);
    record_free(schema, record);
    record_free(schema, read);
}

START_TEST(every_field_is_read_as_it_was_written) {
    assert_survives_json(&RESULT_SCHEMA, 0);
    assert_survives_json(&RUN_SCHEMA, 1); // its results are in a store
}
END_TEST

static void assert_refused(const char *text, const char *message) {
    json_t *value = json_loads(text, 0, NULL);
    Result result = {0};
    char *fault = record_from_json(&RESULT_SCHEMA, &result, "case", value);
    ck_assert_pstr_eq(fault, message);
    free(fault);
    record_clear(&RESULT_SCHEMA, &result);
    json_decref(value);
}

START_TEST(a_mistyped_key_or_value_is_named_and_never_read_as_zero) {
    assert_refused("{\"status\": \"passed\", \"flop\": 1}",
                   "unknown key 'flop'; did you mean flops?");
    assert_refused("{\"status\": \"passed\", \"flops\": \"many\"}",
                   "\"flops\" must hold a whole number");
    assert_refused("{\"status\": \"passed\", \"speedup\": {\"ratio\": 2, \"low\": 1}}",
                   "\"speedup\" needs \"high\"");
    assert_refused("{}", "\"case\" needs \"status\"");
}
END_TEST

enum { MANY = 5000, SAMPLES = 500 }; // 20 MB, which is more than the spool holds in memory

static void put_numbered(ResultStore *store, int number, Status status) {
    char *name = text_format("case %d", number);
    Result *result = result_create(name, "CPU", "Floor", "default", "Small");
    result->status = status;
    for (int i = 0; i < SAMPLES; i++)
        LIST_ADD(result->samples_ns, number + i);
    store_put(store, result);
    result_free(result);
    free(name);
}

START_TEST(a_large_store_keeps_its_order_and_replaces_by_name) {
    ResultStore *store = store_create();
    for (int i = 0; i < MANY; i++)
        put_numbered(store, i, STATUS_PASSED);
    put_numbered(store, 7, STATUS_FAILED);
    ck_assert_int_eq(store_count(store), MANY);
    int seen = 0;
    for (ResultWalk walk = {store}; walk_next(&walk); seen++) {
        ck_assert_int_eq(walk.result->status, seen == 7 ? STATUS_FAILED : STATUS_PASSED);
        ck_assert_double_eq(walk.result->samples_ns.items[SAMPLES - 1], seen + SAMPLES - 1);
    }
    ck_assert_int_eq(seen, MANY);
    ck_assert(store_holds(store, "case 4999") && !store_holds(store, "case 5000"));
    store_free(store);
}
END_TEST

SUITE("results", every_field_is_read_as_it_was_written,
      a_mistyped_key_or_value_is_named_and_never_read_as_zero,
      a_large_store_keeps_its_order_and_replaces_by_name)
