// A record is a struct with a table of its fields. The table drives all that is done to a record as
// a whole: reading, writing, copying, storing and freeing. So a new field is a member and a row.
//
// A record owns all that it points to. NULL, false and whatever is not set are absent from files.
// A plain number is always written, and a file that lacks it is refused.
#ifndef ASSAY_RESULTS_RECORD_H
#define ASSAY_RESULTS_RECORD_H

#include "core/protocol.h"
#include "results/values.h"

typedef enum {
    FIELD_TEXT,
    FIELD_BOOL,
    FIELD_STATUS,
    FIELD_INT,
    FIELD_REAL,
    FIELD_OPTIONAL_INT,
    FIELD_OPTIONAL_REAL,
    FIELD_OBJECT,  // a pointer to a record
    FIELD_LIST,    // a LIST_OF records
    FIELD_RESULTS, // a pointer to a ResultStore, which is neither copied nor freed with the record
} FieldKind;

// A row of a table. Keys are written in the order of the rows, and a row with no key ends them.
typedef struct {
    const char *key;
    size_t offset;
    FieldKind kind;
    const Schema *schema; // of the object, or of the list's items
    bool is_off_page;     // the page does not show it, and so does not hold it
} Field;

// The key of a record's only field, if files hold its value with no object around it.
#define BARE ""

struct Schema {
    size_t size;
    const Field *fields;

    // The struct starts with a `char *` that has no row. Files hold a list of such records as an
    // object, with those names as its keys.
    bool is_named;

    // An optional test of a record that has been read, and what it demands, for the message.
    bool (*is_valid)(const void *record);
    const char *demand;
};

extern const Schema TEXT_SCHEMA, REAL_SCHEMA, INT_SCHEMA;

struct ResultStore;

// These follow the key in a row. MEMBER takes its kind from the member's type, so the two agree.
// clang-format off
#define MEMBER(Type, member)                                 \
    offsetof(Type, member),                                  \
    _Generic(((Type *)NULL)->member,                         \
             char *: FIELD_TEXT,                             \
             bool: FIELD_BOOL,                               \
             Status: FIELD_STATUS,                           \
             int64_t: FIELD_INT,                             \
             double: FIELD_REAL,                             \
             OptionalInt: FIELD_OPTIONAL_INT,                \
             OptionalReal: FIELD_OPTIONAL_REAL,              \
             Texts: FIELD_LIST,                              \
             Reals: FIELD_LIST,                              \
             Ints: FIELD_LIST,                               \
             struct ResultStore *: FIELD_RESULTS),           \
    _Generic(((Type *)NULL)->member,                         \
             Texts: &TEXT_SCHEMA,                            \
             Reals: &REAL_SCHEMA,                            \
             Ints: &INT_SCHEMA,                              \
             default: NULL)
// clang-format on
#define OBJECT(Type, member, schema) offsetof(Type, member), FIELD_OBJECT, &(schema)
#define LIST(Type, member, schema) offsetof(Type, member), FIELD_LIST, &(schema)

// In any letter case. Returns NULL for an unknown key.
const Field *schema_find(const Schema *schema, const char *key);

int schema_field_count(const Schema *schema);

static inline bool schema_is_bare(const Schema *schema) {
    return !*schema->fields->key;
}

// As with strchr(), the result may be written to only if the record may.
static inline void *field_in(const Field *field, const void *record) {
    return (char *)record + field->offset;
}

bool field_is_present(const Field *field, const void *record);

// For a member that points to an object, whatever its type.
void *field_object(const Field *field, const void *record);
void *field_create_object(const Field *field, void *record);

// For a member that is a list, whatever its items. A new item is zeroed.
typedef LIST_OF(char) AnyList;
AnyList field_list(const Field *field, const void *record);
void field_set_list(const Field *field, void *record);
void *field_add_item(const Field *field, void *record);

// Reading fills a zeroed record.
void wire_record(Wire *wire, const Schema *schema, void *record);

// `copy` must be zeroed.
void record_copy(const Schema *schema, void *copy, const void *record);

bool record_equal(const Schema *schema, const void *a, const void *b);

// Frees what the record owns, and zeroes it.
void record_clear(const Schema *schema, void *record);

// The same, and frees the record itself, which may be NULL.
void record_free(const Schema *schema, void *record);

#endif
