#include "validation/runner/self_check.h"

#include "core/base.h"
#include "results/report.h"
#include "validation/runner/checker.h"

#include <pthread.h>
#include <stdlib.h>

static const char *const DAMAGE_NAMES[DAMAGE_COUNT] = {
    "",
    "an output with one element off",
    "a skipped tail",
    "one NaN",
    "an all-zero output",
    "a shifted row",
    "an output rounded to F16",
};

typedef struct {
    const Operator *op;
    const char *suite;
    Damages damages;
    int case_count, error_count;
    char *errors;
} Record;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Record *records;
static int record_count;

static Record *find_record(const Case *test) {
    for (int i = 0; i < record_count; i++)
        if (records[i].op == test->op && text_equal(records[i].suite, test->suite))
            return &records[i];
    APPEND(records, record_count, ((Record){test->op, test->suite}));
    return &records[record_count - 1];
}

static void note_error(Record *record, const Case *test, const char *subject, const char *fault) {
    char params[PARAMS_TEXT_SIZE];
    params_format(&test->op->op, test->values, params);
    if (record->error_count++ < MAX_CAUSES)
        text_append(&record->errors, "\n", "%s %s at %s", subject, fault, params);
}

void self_check_case(Link *links, Case *test) {
    for (int i = 0; i < test->row_count; i++)
        test->rows[i].result->status = STATUS_NONE;
    Link *link = &links[test->op->host];
    Damages damages = {0};
    Status status = checker_select(links, test->op->host, test);
    if (status == STATUS_PASSED) {
        link_begin(link, REQUEST_SELF_CHECK);
        status = link_ask(link, case_timeout(test));
    }
    if (status == STATUS_PASSED)
        WIRE(&link->reply, damages);
    pthread_mutex_lock(&lock);
    Record *record = find_record(test);
    record->case_count++;
    record->damages.applied |= damages.applied;
    record->damages.caught |= damages.caught;
    if (status != STATUS_PASSED)
        note_error(record, test, "the fixture", link->fault);
    if (damages.caught & 1U << DAMAGE_NONE)
        note_error(record, test, "the reference's own result", "is rejected");
    for (Damage damage = DAMAGE_NONE + 1; damage < DAMAGE_ZEROS; damage++)
        if (damages.applied & ~damages.caught & 1U << damage)
            note_error(record, test, DAMAGE_NAMES[damage], "gets through");
    pthread_mutex_unlock(&lock);
}

int self_check_finish(Run *run) {
    (void)run;
    for (Record *record = records; record < records + record_count; record++) {
        const unsigned escaped =
            (record->damages.applied | 1U << DAMAGE_ZEROS) & ~record->damages.caught;
        for (Damage damage = DAMAGE_ZEROS; damage < DAMAGE_COUNT; damage++)
            if (escaped & 1U << damage)
                text_append(&record->errors, "\n", "%s would pass the whole suite",
                            DAMAGE_NAMES[damage]);
        report_suite(record->op, "self-check", record->suite, record->errors, record->case_count);
        free(record->errors);
    }
    free(records);
    return EXIT_SUCCESS;
}
