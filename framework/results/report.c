#include "results/report.h"

#include "config.h"
#include "core/backend.h"
#include "core/base.h"
#include "results/formats.h"
#include "results/journal.h"
#include "results/pretty.h"
#include "runner/files/json.h"
#include "runner/files/output_file.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { MAX_PRETTY = 3, FILE_KINDS = 6 };

typedef struct {
    const char *path;
    FormatWriter *write;
} Destination;

static struct {
    json_t *results, *tests;
    bool keeps_tests, shows_progress, progress_shown;
    Pretty pretty[MAX_PRETTY];
    OutputFile pretty_files[MAX_PRETTY];
    int pretty_count;
    Tally tally;
    long total_rows, rows_done;
    double start, last_progress;
} report;

// An interruption writes the results from another thread.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void list_destinations(Destination destinations[FILE_KINDS]) {
    const char *log = settings.log_file ? settings.log_file : "/dev/stdout";
    const Destination all[FILE_KINDS] = {
        {settings.log_format == FORMAT_JSON ? log : NULL, write_json},
        {settings.json_file, write_json},
        {settings.junit_file, write_junit},
        {settings.csv_file, write_csv},
        {settings.gbench_file, write_gbench},
        {settings.html_file, write_html},
    };
    memcpy(destinations, all, sizeof all);
}

static void add_paths(TextList *list, TextList more) {
    for (int i = 0; i < more.count; i++)
        APPEND(list->items, list->count, more.items[i]);
}

void report_check_outputs(TextList also_written, TextList also_read) {
    TextList written = {0};
    add_paths(&written, TEXT_LIST(settings.log_file, settings.json_file, settings.junit_file,
                                  settings.csv_file, settings.gbench_file, settings.html_file,
                                  settings.pretty_file));
    add_paths(&written, also_written);
    TextList read = {0};
    const TextList lists[] = {settings.datasets, settings.manifests, settings.plugins, also_read,
                              TEXT_LIST(settings.baseline_manifest, settings.tuner_file)};
    for (int i = 0; i < ASSAY_COUNT(lists); i++)
        add_paths(&read, lists[i]);
    for (int i = 0; i < settings.inputs.count; i++) {
        const char *equals = strchr(settings.inputs.items[i], '=');
        APPEND(read.items, read.count, equals ? equals + 1 : NULL);
    }
    outputs_check(written, read);
    free(written.items);
    free(read.items);
}

static void set_text(const char *key, char *text) {
    json_object_set_new(report.results, key, json_text(text));
    free(text);
}

static void begin_results(ReportKind kind) {
    char date[32];
    strftime(date, sizeof date, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    report.results =
        json_pack("{s:i, s:s}", "format", RESULTS_FORMAT, "Version", "Assay " ASSAY_VERSION);
    set_text("CommandLine", text_copy(settings.command_line));
    set_text("Seed", text_format("%" PRIu64, settings.seed));
    set_text("Iterations",
             settings.iterations ? text_format("%d", settings.iterations) : text_copy("adaptive"));
    set_text("Threads", text_format("%d", settings.threads));
    set_text("Dataset mode", text_copy(MODE_NAMES[settings.mode]));
    set_text("date", text_copy(date));
    if (settings.shard)
        set_text("shard", text_copy(settings.shard));
    if (settings.sample)
        json_add_lines(report.results, "flags", SAMPLE_FLAG);
    json_object_set_new(report.results, "machine", catalogue_machine());
    report.tests = json_object();
    json_object_set_new(report.results, kind == REPORT_LIST ? "list_tests" : "tests", report.tests);
}

static void add_pretty(const char *path, ReportKind kind) {
    OutputFile *output = &report.pretty_files[report.pretty_count];
    if (path)
        *output = output_open_for_long(path);
    Pretty *pretty = &report.pretty[report.pretty_count++];
    *pretty =
        (Pretty){path ? output->file : stdout, settings.color && !path, kind == REPORT_BENCHMARK};
    if (kind != REPORT_LIST)
        pretty_header(pretty, report.results);
}

void report_open(ReportKind kind, long total_rows) {
    begin_results(kind);
    Destination destinations[FILE_KINDS];
    list_destinations(destinations);
    report.keeps_tests = kind == REPORT_BENCHMARK;
    for (int i = 0; i < FILE_KINDS; i++)
        report.keeps_tests |= destinations[i].path != NULL;
    if (settings.log_format == FORMAT_PRETTY)
        add_pretty(settings.log_file, kind);
    if (settings.pretty_console && (settings.log_file || settings.log_format != FORMAT_PRETTY))
        add_pretty(NULL, kind);
    if (settings.pretty_file)
        add_pretty(settings.pretty_file, kind);
    report.total_rows = total_rows;
    report.shows_progress = isatty(STDERR_FILENO) && !settings.debug;
    report.start = clock_seconds();
}

// A reader such as `head` that has had enough ends the run.
static void check_console(void) {
    if (ferror(stdout) && errno == EPIPE)
        _Exit(EXIT_BAD_INPUT);
    if (ferror(stdout))
        die("cannot write to standard output: %s", strerror(errno));
}

void report_listed(long id, const char *mode, const char *status, const char *name) {
    char key[WORD_SIZE];
    text_put_whole(key, id);
    const char *const pieces[] = {"[", key, ", ", mode, ", ", status, "] ", name, "\n"};
    char line[3 * WORD_SIZE + CASE_NAME_SIZE];
    char *end = line;
    for (int i = 0; i < ASSAY_COUNT(pieces); i++)
        end = stpcpy(end, pieces[i]);
    for (int i = 0; i < report.pretty_count; i++)
        fwrite(line, 1, (size_t)(end - line), report.pretty[i].file);
    check_console();
    if (!report.keeps_tests)
        return;
    json_object_set_new(
        report.tests, key,
        json_pack("{s:o, s:s, s:s}", "name", json_text(name), "mode", mode, "status", status));
}

static void clear_progress(void) {
    if (report.progress_shown)
        fputs("\r\033[K", stderr);
    report.progress_shown = false;
}

static void show_progress(const Case *test) {
    const double now = clock_seconds();
    if (!report.shows_progress || (report.progress_shown && now - report.last_progress < 0.1))
        return;
    char params[PARAMS_TEXT_SIZE];
    params_format(&test->op->op, test->values, params);
    char *line = text_format("%ld", report.rows_done);
    if (report.total_rows > 0)
        text_append(&line, "/", "%ld", report.total_rows);
    text_append(&line, "  ", "%.0f s  %s@%s", now - report.start, test->op->op.name, params);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
    free(line);
    report.progress_shown = true;
    report.last_progress = now;
}

void report_progress(const Case *test) {
    pthread_mutex_lock(&lock);
    show_progress(test);
    pthread_mutex_unlock(&lock);
}

static void count_result(const json_t *result) {
    const Status status = result_status(result);
    report.tally.counts[status]++;
    report.tally.bad += status_is_bad(status);
    report.rows_done++;
}

static void print_block(const char *title, const json_t *results) {
    for (int i = 0; i < report.pretty_count; i++)
        pretty_block(&report.pretty[i], title, results, clear_progress);
    check_console();
}

static void add_by_name(json_t *object, const Case *test) {
    for (const Row *row = test->rows; row < test->rows + test->row_count; row++) {
        json_t *key = row_key(test, row);
        if (result_status(row->result) != STATUS_COUNT)
            json_object_set(object, json_string_value(key), row->result);
        json_decref(key);
    }
}

// An interruption holds the lock while it ends the workers, so that is not kept as their crash.
void report_journal(const Case *test) {
    if (!journal_path())
        return;
    json_t *by_name = json_object();
    add_by_name(by_name, test);
    pthread_mutex_lock(&lock);
    journal_add(by_name);
    pthread_mutex_unlock(&lock);
    json_decref(by_name);
}

bool report_case(const Case *test) {
    pthread_mutex_lock(&lock);
    const long bad_before = report.tally.bad;
    json_t *results = json_array();
    for (int i = 0; i < test->row_count; i++) {
        json_t *result = test->rows[i].result;
        if (result_status(result) == STATUS_COUNT)
            continue;
        count_result(result);
        json_array_append(results, result);
    }
    if (report.keeps_tests)
        add_by_name(report.tests, test);
    char params[PARAMS_TEXT_SIZE];
    params_format(&test->op->op, test->values, params);
    char *title = text_format("%s/%s@%s", test->op->op.name, test->suite, params);
    if (json_array_size(results) > 0)
        print_block(title, results);
    free(title);
    json_decref(results);
    show_progress(test);
    const bool passed = report.tally.bad == bad_before;
    pthread_mutex_unlock(&lock);
    return passed;
}

void report_suite(const Operator *op, const char *check, const char *suite, const char *errors,
                  json_t *result) {
    json_object_update_new(
        result, json_pack("{s:s, s:s, s:o, s:s, s:o, s:[], s:[], s:{}}", "status",
                          STATUS_NAMES[errors ? STATUS_FAILED : STATUS_PASSED], "backend",
                          PORTABLE_BACKEND, "operator", json_text(op->op.name), "variant", check,
                          "suite", json_text(suite), "expected_errors", "infos", "measurements"));
    json_add_lines(result, "errors", errors);
    char *name = text_format("CPU/%s/%s/%s", op->op.name, check, suite);
    count_result(result);
    json_t *results = json_pack("[O]", result);
    print_block(name, results);
    json_decref(results);
    json_object_set_new(report.tests, name, result);
    free(name);
}

json_t *report_results(void) {
    return report.results;
}

Tally report_close(void) {
    clear_progress();
    const bool ran = json_object_get(report.results, "tests") != NULL;
    json_object_set_new(report.results, "seconds", json_real(clock_seconds() - report.start));
    Destination destinations[FILE_KINDS];
    list_destinations(destinations);
    fflush(stdout);
    for (int i = 0; i < FILE_KINDS; i++) {
        if (!destinations[i].path)
            continue;
        if (text_equal(destinations[i].path, "/dev/stdout")) {
            destinations[i].write(stdout, report.results);
            continue;
        }
        OutputFile output = output_open(destinations[i].path);
        destinations[i].write(output.file, report.results);
        output_commit(&output);
    }
    for (int i = 0; i < report.pretty_count; i++) {
        if (ran)
            pretty_footer(&report.pretty[i], report.results, report.tally.counts);
        if (report.pretty_files[i].file)
            output_commit(&report.pretty_files[i]);
    }
    fflush(stdout);
    check_console();
    const json_t *errors = json_object_get(report.results, "errors");
    for (size_t i = 0; i < json_array_size(errors); i++)
        warn_user("%s", json_text_in(errors, i));
    json_decref(report.results);
    return report.tally;
}

void report_hold(void) {
    pthread_mutex_lock(&lock);
}

void report_close_early(void) {
    report_hold();
    char *line = text_format("interrupted after %ld", report.rows_done);
    if (report.total_rows > 0)
        text_append(&line, " ", "of %ld", report.total_rows);
    text_append(&line, " ", "results%s",
                journal_path() ? "; the same command with --resume goes on" : "");
    json_object_set_new(report.results, "partial", json_true());
    json_add_lines(report.results, "errors", line);
    free(line);
    report_close();
}
