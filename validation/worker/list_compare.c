#include "validation/worker/list_compare.h"

#include "core/base.h"

#include <math.h>
#include <stdlib.h>

static const char *const FAULT_NAMES[ENTRY_FAULTS] = {"missing", "not in the reference",
                                                      "listed twice", "with a wrong value"};

static double read_count(const AssayTensor *counter) {
    return assay_get(counter, (AssayPoint){0});
}

int list_rows_held(const AssayTensor *rows, const AssayTensor *counter) {
    return (int)fmin(fmax(read_count(counter), 0), rows->shape.height);
}

uint64_t list_hash(const AssayTensor *rows, const AssayTensor *counter) {
    uint64_t hash = hash_bytes(0, counter->data, assay_bytes(counter));
    const int held = read_count(counter) > rows->shape.height ? 0 : list_rows_held(rows, counter);
    for (int row = 0; row < held; row++)
        hash += hash_bytes(0, assay_row(rows, row), assay_row_bytes(rows));
    return hash;
}

static void note_fault(ListFaults *faults, EntryFault fault, const double *fields, int columns) {
    faults->comparison.wrong++;
    if (faults->entries[fault].count++ == 0)
        memcpy(faults->entries[fault].first, fields, (size_t)columns * sizeof *fields);
}

static void judge_fields(ListFaults *faults, const ListAnswer *answer, size_t entry,
                         const double *fields, Tolerance tolerance) {
    for (int i = answer->keys; i < answer->columns; i++) {
        const size_t place = entry * (size_t)answer->columns + (size_t)i;
        const double expected = answer->fields[place];
        const double bound =
            tolerance_loosen(tolerance, expected, answer->bounds ? answer->bounds[place] : 0);
        const double error = fabs(fields[i] - expected);
        if (!(error <= bound)) {
            if (faults->entries[ENTRY_OFF].count == 0)
                faults->first_off = (WrongElement){{i}, expected, fields[i], bound};
            note_fault(faults, ENTRY_OFF, fields, answer->columns);
            return;
        }
        if (error > faults->comparison.bound_used * bound)
            faults->comparison.bound_used = error / bound;
    }
}

static bool is_miscounted(const ListFaults *faults) {
    return !(faults->count >= (double)faults->least && faults->count <= (double)faults->most);
}

ListFaults list_compare(const ListAnswer *answer, const AssayTensor *outputs, Tolerance tolerance) {
    const AssayTensor *rows = &outputs[answer->tensor];
    const AssayTensor *counter = &outputs[answer->counter];
    const int held = list_rows_held(rows, counter);
    ListFaults faults = {
        {.checked = 1 + (size_t)held}, read_count(counter), answer->sure, answer->count};
    faults.comparison.wrong = is_miscounted(&faults);
    bool *seen = allocate(answer->count + 1, sizeof *seen);
    for (int row = 0; row < held; row++) {
        double fields[ASSAY_MAX_COLUMNS] = {0};
        for (int i = 0; i < answer->columns; i++)
            fields[i] = assay_get(rows, (AssayPoint){i, row});
        const size_t entry = list_answer_find(answer, fields);
        if (entry == answer->count)
            note_fault(&faults, ENTRY_EXTRA, fields, answer->columns);
        else if (seen[entry])
            note_fault(&faults, ENTRY_REPEATED, fields, answer->columns);
        else
            judge_fields(&faults, answer, entry, fields, tolerance);
        seen[entry] = true;
    }
    for (size_t entry = 0; entry < answer->count && faults.count <= rows->shape.height; entry++)
        if (!seen[entry] && answer->certainties[entry] == ASSAY_SURELY_IN)
            note_fault(&faults, ENTRY_MISSING, answer->fields + entry * (size_t)answer->columns,
                       answer->columns);
    faults.comparison.checked += faults.entries[ENTRY_MISSING].count;
    free(seen);
    return faults;
}

char *list_fault_cause(const ListFaults *faults, const AssayOperand *list) {
    char *kinds = NULL;
    for (int fault = 0; fault < ENTRY_FAULTS; fault++)
        if (faults->entries[fault].count > 0)
            text_append(&kinds, " or ", "%s", FAULT_NAMES[fault]);
    char *cause = kinds ? text_format("entries of %s %s", list->name, kinds)
                        : text_format("%s is wrong", list->counter);
    free(kinds);
    return cause;
}

static void append_entry(char **text, const char *columns, const double *fields) {
    for (char word[WORD_SIZE]; next_word(&columns, word); fields++)
        text_append(text, " ", "%s=%.9g", word, *fields);
}

char *list_fault_summary(const ListFaults *faults, const AssayOperand *list) {
    char *text =
        text_format("%s is %.0f, expected %zu", list->counter, faults->count, faults->least);
    if (faults->most > faults->least)
        text_append(&text, " ", "to %zu", faults->most);
    for (int fault = 0; fault < ENTRY_FAULTS; fault++) {
        if (faults->entries[fault].count == 0)
            continue;
        text_append(&text, "\n", "%s: %zu %s; first", list->name, faults->entries[fault].count,
                    FAULT_NAMES[fault]);
        append_entry(&text, list->columns, faults->entries[fault].first);
    }
    const WrongElement *off = &faults->first_off;
    if (faults->entries[ENTRY_OFF].count > 0)
        text_append(&text, ": ", "expected %.9g within %.2g in place of %.9g", off->expected,
                    off->bound, off->actual);
    return text;
}
