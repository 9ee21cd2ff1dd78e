// Gathers a run's results, and sends them to the console and the files that were asked for.
#ifndef ASSAY_RESULTS_REPORT_H
#define ASSAY_RESULTS_REPORT_H

#include "runner/cases/case.h"

enum { RESULTS_FORMAT = 1 };

#define SAMPLE_FLAG "--sample was given, so large outputs may have been compared only in part"

typedef enum { REPORT_LIST, REPORT_VALIDATION, REPORT_BENCHMARK } ReportKind;

typedef struct {
    long counts[STATUS_COUNT];
    long bad;
} Tally;

// Before the run: can each output be written, and is none of them one of the user's inputs?
void report_check_outputs(TextList also_written, TextList also_read);

// `total_rows` is for the progress line, and is 0 if it is not known.
void report_open(ReportKind kind, long total_rows);

void report_listed(long id, const char *mode, const char *status, const char *name);

// Shows on a terminal which case is under way.
void report_progress(const Case *test);

// Puts a case's results in the journal at once. Any thread may call it.
void report_journal(const Case *test);

// Returns false if one of its rows did not pass.
bool report_case(const Case *test);

// The result of a check on a whole suite, which failed if there are `errors`. It takes `result`,
// which may hold more keys.
void report_suite(const Operator *op, const char *check, const char *suite, const char *errors,
                  json_t *result);

// The document so far. It holds the "tests" of a benchmark, and of any run that writes a file.
json_t *report_results(void);

Tally report_close(void);

// For an interruption's thread: marks the results as partial, and writes them.
void report_close_early(void);

// Only the calling thread goes on with the report. Another that tries waits for good.
void report_hold(void);

#endif
