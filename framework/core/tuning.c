#include "core/tuning.h"

#include <stdio.h>

typedef struct {
    char name[WORD_SIZE];
    const char *values;
    int count;
} Knob;

static bool next_knob(const char **text, Knob *knob) {
    const char *start = *text ? *text + strspn(*text, " ") : "";
    const size_t length = strcspn(start, "= ");
    *text = start + strcspn(start, " ");
    snprintf(knob->name, sizeof knob->name, "%.*s", (int)length, start);
    knob->values = start + length + (start[length] == '=');
    knob->count = 1;
    for (const char *at = knob->values; at < *text; at++)
        knob->count += *at == ',';
    return *start != '\0';
}

static const char *knob_value(const Knob *knob, int index, char value[WORD_SIZE]) {
    const char *start = knob->values;
    for (; index > 0; index--)
        start += strcspn(start, ",") + 1;
    snprintf(value, WORD_SIZE, "%.*s", (int)strcspn(start, ", "), start);
    return value;
}

static bool find_knob(const char *text, const char *name, Knob *knob) {
    while (next_knob(&text, knob))
        if (text_equal(knob->name, name))
            return true;
    return false;
}

// Whether the text gives the knob's name its first value, perhaps among others.
static bool offers(const char *text, const Knob *wanted) {
    char values[2][WORD_SIZE];
    Knob knob;
    for (int i = find_knob(text, wanted->name, &knob) ? knob.count : 0; i > 0; i--)
        if (text_equal(knob_value(&knob, i - 1, values[0]), knob_value(wanted, 0, values[1])))
            return wanted->count == 1;
    return false;
}

double space_size(const char *space) {
    double size = 1;
    for (Knob knob; next_knob(&space, &knob);)
        size *= knob.count;
    return size;
}

char *space_draw(const char *space, AssayRandom *random) {
    char *tuning = NULL;
    char value[WORD_SIZE];
    for (Knob knob; next_knob(&space, &knob);)
        text_append(&tuning, " ", "%s=%s", knob.name,
                    knob_value(&knob, (int)assay_random_int(random, 0, knob.count - 1), value));
    return tuning;
}

bool space_holds(const char *space, const char *tuning) {
    return tuning_distance(tuning, space) == 0;
}

bool tuning_value(const char *tuning, const char *name, char value[WORD_SIZE]) {
    Knob knob;
    return find_knob(tuning, name, &knob) && knob_value(&knob, 0, value);
}

int tuning_distance(const char *a, const char *b) {
    int distance = 0;
    for (Knob knob; next_knob(&a, &knob);)
        distance += !offers(b, &knob);
    return distance;
}
