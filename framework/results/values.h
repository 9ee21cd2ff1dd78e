// The types that the members of results have. Each can say that it is absent.
#ifndef ASSAY_RESULTS_VALUES_H
#define ASSAY_RESULTS_VALUES_H

#include "core/base.h"

#include <math.h>

// The table of a struct's fields; see record.h.
typedef struct Schema Schema;

typedef struct {
    int64_t value;
    bool is_set;
} OptionalInt;

typedef struct {
    double value;
    bool is_set;
} OptionalReal;

static inline OptionalInt optional_int(int64_t value) {
    return (OptionalInt){value, true};
}

// JSON has no infinity and no NaN, so those count as absent.
static inline OptionalReal optional_real(double value) {
    return isfinite(value) ? (OptionalReal){value, true} : (OptionalReal){0};
}

// A list owns its items. An empty one is absent from files, unless it `is_set`.
#define LIST_OF(Type) \
    struct {          \
        Type *items;  \
        int count;    \
        bool is_set;  \
    }
#define LIST_ADD(list, item) APPEND((list).items, (list).count, item)

typedef LIST_OF(char *) Texts;
typedef LIST_OF(double) Reals;
typedef LIST_OF(int64_t) Ints;

// A copy that is valid UTF-8, as json_text() spells it. NULL stays NULL.
char *utf8_copy(const char *text);

// Replaces a member with such a copy.
void text_set(char **member, const char *text);

static inline const char *or_empty(const char *text) {
    return text ? text : "";
}

// Both add each line that is not empty, and set the list. `lines` may be NULL.
void texts_add(Texts *texts, const char *lines);
void texts_add_format(Texts *texts, const char *format, ...) ASSAY_PRINTF(2);

// Returns "" for an empty list.
const char *texts_first(Texts texts);

// Keeps the first of the texts that are alike.
void texts_drop_repeats(Texts *texts);

void texts_free(Texts *texts);

#endif
