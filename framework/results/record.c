#include "results/record.h"

#include <stdlib.h>
#include <string.h>

const Schema TEXT_SCHEMA = {sizeof(char *), (const Field[]){{BARE, 0, FIELD_TEXT}, {0}}};
const Schema REAL_SCHEMA = {sizeof(double), (const Field[]){{BARE, 0, FIELD_REAL}, {0}}};
const Schema INT_SCHEMA = {sizeof(int64_t), (const Field[]){{BARE, 0, FIELD_INT}, {0}}};

const Field *schema_find(const Schema *schema, const char *key) {
    for (const Field *field = schema->fields; field->key; field++)
        if (strcasecmp(field->key, key) == 0)
            return field;
    return NULL;
}

int schema_field_count(const Schema *schema) {
    int count = 0;
    while (schema->fields[count].key)
        count++;
    return count;
}

// Pointers and lists go through memcpy(), because their real types are not known here.
void *field_object(const Field *field, const void *record) {
    void *object;
    memcpy(&object, field_in(field, record), sizeof object);
    return object;
}

void *field_create_object(const Field *field, void *record) {
    void *object = allocate(1, field->schema->size);
    memcpy(field_in(field, record), &object, sizeof object);
    return object;
}

AnyList field_list(const Field *field, const void *record) {
    AnyList list;
    memcpy(&list, field_in(field, record), sizeof list);
    return list;
}

void field_set_list(const Field *field, void *record) {
    AnyList list = field_list(field, record);
    list.is_set = true;
    memcpy(field_in(field, record), &list, sizeof list);
}

void *field_add_item(const Field *field, void *record) {
    const size_t size = field->schema->size;
    AnyList list = field_list(field, record);
    list.items = make_room(list.items, list.count, size);
    char *item = list.items + (size_t)list.count++ * size;
    memcpy(field_in(field, record), &list, sizeof list);
    return memset(item, 0, size);
}

bool field_is_present(const Field *field, const void *record) {
    const void *member = field_in(field, record);
    switch (field->kind) {
    case FIELD_TEXT:
    case FIELD_OBJECT:
    case FIELD_RESULTS:
        return field_object(field, record) != NULL;
    case FIELD_BOOL:
        return *(const bool *)member;
    case FIELD_STATUS:
        return *(const Status *)member < STATUS_COUNT;
    case FIELD_OPTIONAL_INT:
        return ((const OptionalInt *)member)->is_set;
    case FIELD_OPTIONAL_REAL:
        return ((const OptionalReal *)member)->is_set;
    case FIELD_LIST:
        return field_list(field, record).is_set || field_list(field, record).count > 0;
    case FIELD_INT:
    case FIELD_REAL:
        break;
    }
    return true;
}

static void wire_list(Wire *wire, const Field *field, void *record) {
    AnyList list = field_list(field, record);
    WIRE(wire, list.count);
    if (wire->reading)
        field_set_list(field, record);
    for (int i = 0; i < list.count; i++)
        wire_record(wire, field->schema,
                    wire->reading ? field_add_item(field, record)
                                  : list.items + (size_t)i * field->schema->size);
}

static void wire_field(Wire *wire, const Field *field, void *record) {
    void *member = field_in(field, record);
    switch (field->kind) {
    case FIELD_TEXT:
        wire_owned_text(wire, member);
        break;
    case FIELD_BOOL:
        WIRE(wire, *(bool *)member);
        break;
    case FIELD_STATUS:
        WIRE(wire, *(Status *)member);
        break;
    case FIELD_INT:
        WIRE(wire, *(int64_t *)member);
        break;
    case FIELD_REAL:
        WIRE(wire, *(double *)member);
        break;
    case FIELD_OPTIONAL_INT:
        WIRE(wire, ((OptionalInt *)member)->value);
        WIRE(wire, ((OptionalInt *)member)->is_set);
        break;
    case FIELD_OPTIONAL_REAL:
        WIRE(wire, ((OptionalReal *)member)->value);
        WIRE(wire, ((OptionalReal *)member)->is_set);
        break;
    case FIELD_OBJECT:
        wire_record(wire, field->schema,
                    wire->reading ? field_create_object(field, record)
                                  : field_object(field, record));
        break;
    case FIELD_LIST:
        wire_list(wire, field, record);
        break;
    case FIELD_RESULTS:
        break;
    }
}

void wire_record(Wire *wire, const Schema *schema, void *record) {
    if (schema->is_named)
        wire_owned_text(wire, record);
    for (const Field *field = schema->fields; field->key; field++) {
        // An absent status is not zero, so it travels too.
        bool travels = field->kind == FIELD_STATUS || field_is_present(field, record);
        WIRE(wire, travels);
        if (travels)
            wire_field(wire, field, record);
    }
}

static Wire pack(const Schema *schema, const void *record) {
    Wire wire = {0};
    wire_record(&wire, schema, (void *)record);
    return wire;
}

void record_copy(const Schema *schema, void *copy, const void *record) {
    Wire wire = pack(schema, record);
    wire.position = 0;
    wire.reading = true;
    wire_record(&wire, schema, copy);
    wire_free(&wire);
}

bool record_equal(const Schema *schema, const void *a, const void *b) {
    Wire first = pack(schema, a);
    Wire second = pack(schema, b);
    const bool is_equal = first.size == second.size && first.bytes && second.bytes &&
                          memcmp(first.bytes, second.bytes, first.size) == 0;
    wire_free(&first);
    wire_free(&second);
    return is_equal;
}

static void free_list(const Schema *schema, AnyList list) {
    for (int i = 0; i < list.count; i++)
        record_clear(schema, list.items + (size_t)i * schema->size);
    free(list.items);
}

void record_clear(const Schema *schema, void *record) {
    if (schema->is_named)
        free(*(char **)record);
    for (const Field *field = schema->fields; field->key; field++) {
        if (field->kind == FIELD_TEXT)
            free(field_object(field, record));
        else if (field->kind == FIELD_OBJECT)
            record_free(field->schema, field_object(field, record));
        else if (field->kind == FIELD_LIST)
            free_list(field->schema, field_list(field, record));
    }
    memset(record, 0, schema->size);
}

void record_free(const Schema *schema, void *record) {
    if (record)
        record_clear(schema, record);
    free(record);
}
