#include "results/formats.h"

#include "results/record_writer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void write_json(FILE *file, const Run *run) {
    record_print(file, &RUN_SCHEMA, run);
}

static void put_xml(FILE *file, const char *text) {
    for (; text && *text; text++) {
        if (strchr("<>&\"'\n", *text))
            fprintf(file, "&#%d;", *text);
        else if (strncmp(text, "\xEF\xBF\xBE", 3) == 0 || strncmp(text, "\xEF\xBF\xBF", 3) == 0)
            text += 2; // XML forbids U+FFFE and U+FFFF
        else
            fputc((unsigned char)*text < ' ' && *text != '\t' ? '?' : *text, file);
    }
}

static void put_xml_lines(FILE *file, Texts lines) {
    for (int i = 0; i < lines.count; i++) {
        put_xml(file, lines.items[i]);
        fputc('\n', file);
    }
}

static void put_test_case(FILE *file, const Result *result) {
    const Status status = result->status;
    fputs("<testcase classname=\"", file);
    put_xml(file, result->backend);
    fputc('.', file);
    put_xml(file, result->op);
    fputs("\" name=\"", file);
    put_xml(file, result->name);
    fprintf(file, "\" time=\"%.6f\">", result->seconds.value);
    const char *tag = status == STATUS_SKIPPED  ? "skipped"
                      : status == STATUS_FAILED ? "failure"
                                                : "error";
    if (status == STATUS_SKIPPED || status_is_bad(status)) {
        fprintf(file, "<%s message=\"", tag);
        put_xml(file, status == STATUS_SKIPPED ? result->reason : texts_first(result->errors));
        fputs("\">", file);
        put_xml_lines(file, result->errors);
        put_xml_lines(file, result->map);
        put_xml(file, result->rerun);
        fprintf(file, "</%s>", tag);
    }
    if (result->flags.count > 0) {
        fputs("<system-out>", file);
        put_xml_lines(file, result->flags);
        fputs("</system-out>", file);
    }
    fputs("</testcase>\n", file);
}

void write_junit(FILE *file, const Run *run) {
    int counts[STATUS_COUNT] = {[STATUS_FAILED] = run->errors.count};
    for (ResultWalk walk = {run->tests}; walk_next(&walk);)
        counts[walk.result->status]++;
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"Assay\" "
            "tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\" time=\"%.3f\">\n",
            store_count(run->tests) + run->errors.count - counts[STATUS_REFERENCE],
            counts[STATUS_FAILED], counts[STATUS_CRASHED] + counts[STATUS_TIMEOUT],
            counts[STATUS_SKIPPED], run->seconds.value);
    for (ResultWalk walk = {run->tests}; walk_next(&walk);)
        if (walk.result->status != STATUS_REFERENCE)
            put_test_case(file, walk.result);
    // A fault of the run as a whole, such as a missing backend, is one more failed case.
    for (int i = 0; i < run->errors.count; i++) {
        Result *fault = result_create(run->errors.items[i], "Assay", "run", NULL, NULL);
        fault->status = STATUS_FAILED;
        texts_add(&fault->errors, run->errors.items[i]);
        put_test_case(file, fault);
        result_free(fault);
    }
    fputs("</testsuite>\n</testsuites>\n", file);
}

static void put_csv_text(FILE *file, const char *text) {
    fputc('"', file);
    // A spreadsheet would take these for the start of a formula.
    if (*text && strchr("=+-@\t\r", *text))
        fputc('\'', file);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', file);
        fputc(*text, file);
    }
    fputc('"', file);
}

typedef struct {
    const char *heading;
    const char *key, *inner_key; // in the table of a result, and of an object inside that
} Column;

static const Column COLUMNS[] = {
    {"status", "status"},
    {"backend", "backend"},
    {"operator", "operator"},
    {"variant", "variant"},
    {"suite", "suite"},
    {"median_ns", "time_ns", "median"},
    {"low_ns", "time_ns", "low"},
    {"high_ns", "time_ns", "high"},
    {"instructions", "instructions"},
    {"flops", "flops"},
    {"bytes", "bytes"},
    {"roofline_share", "roofline", "share"},
    {"speedup", "speedup", "ratio"},
    {"speedup_low", "speedup", "low"},
    {"speedup_high", "speedup", "high"},
    {"speedup_over", "speedup", "over"},
    {"error_bound_used", "error_bound_used"},
    {"error", "errors"},
    {"flag", "flags"},
    {"reason", "reason"},
};

// A list gives its first item, and what is absent gives an empty cell.
static void put_cell(FILE *file, const Field *field, const void *record, const char *inner_key) {
    assert(field);
    if (!field_is_present(field, record))
        return;
    if (field->kind == FIELD_OBJECT) {
        put_cell(file, schema_find(field->schema, inner_key), field_object(field, record), NULL);
    } else if (field->kind == FIELD_LIST && field_list(field, record).count > 0) {
        put_cell(file, field->schema->fields, field_list(field, record).items, NULL);
    } else {
        json_t *value = field_to_json(field, record);
        if (json_is_string(value))
            put_csv_text(file, json_string_value(value));
        else if (json_is_number(value))
            fprintf(file, "%.*g", json_is_integer(value) ? 17 : 9, json_number_value(value));
        json_decref(value);
    }
}

// All that qualifies the row's figures, to be freed.
static char *join_remarks(const Result *result) {
    char *remarks = NULL;
    const Texts lists[] = {result->flags, result->infos};
    for (int i = 0; i < ASSAY_COUNT(lists); i++)
        for (int j = 0; j < lists[i].count; j++)
            text_append(&remarks, "; ", "%s", lists[i].items[j]);
    return remarks ? remarks : text_copy("");
}

static void put_csv_row(FILE *file, const Field *const *fields, const Result *result) {
    put_csv_text(file, result->name);
    for (int i = 0; i < ASSAY_COUNT(COLUMNS); i++) {
        fputc(',', file);
        put_cell(file, fields[i], result, COLUMNS[i].inner_key);
    }
    char *remarks = join_remarks(result);
    fputc(',', file);
    put_csv_text(file, remarks);
    free(remarks);
    fputs("\r\n", file);
}

void write_csv(FILE *file, const Run *run) {
    const Field *fields[ASSAY_COUNT(COLUMNS)];
    fputs("name", file);
    for (int i = 0; i < ASSAY_COUNT(COLUMNS); i++) {
        fields[i] = schema_find(&RESULT_SCHEMA, COLUMNS[i].key);
        fprintf(file, ",%s", COLUMNS[i].heading);
    }
    fputs(",remarks\r\n", file);
    for (ResultWalk walk = {run->tests}; walk_next(&walk);)
        put_csv_row(file, fields, walk.result);
    for (int i = 0; i < run->errors.count; i++)
        put_csv_row(file, fields,
                    &(Result){.name = (char[]){"the run"},
                              .status = STATUS_FAILED,
                              .errors = {&run->errors.items[i], 1}});
    if (!run->partial)
        return;
    fputs("partial,interrupted", file);
    for (int i = 0; i < ASSAY_COUNT(COLUMNS); i++)
        fputc(',', file);
    fputs("\r\n", file);
}

static json_t *gbench_run(const Result *result, int family, double time) {
    json_t *run =
        json_pack("{s:s, s:i, s:i, s:s, s:s, s:i, s:i, s:I, s:f, s:f, s:s}", "name", result->name,
                  "family_index", family, "per_family_instance_index", 0, "run_name", result->name,
                  "run_type", "iteration", "repetitions", result->samples_ns.count, "threads", 1,
                  "iterations", (json_int_t)result->batch.value, "real_time", time, "cpu_time",
                  time, "time_unit", "ns");
    char *remarks = join_remarks(result);
    if (*remarks)
        json_object_set_new(run, "label", json_string(remarks));
    free(remarks);
    return run;
}

// Each sample is one of Google Benchmark's repetitions, which its U test needs.
static void put_gbench_family(JsonWriter *writer, const Result *result, int family) {
    for (int i = 0; i < result->samples_ns.count; i++) {
        json_t *repetition = gbench_run(result, family, result->samples_ns.items[i]);
        json_object_set_new(repetition, "repetition_index", json_integer(i));
        json_write(writer, NULL, repetition);
    }
    json_t *median = gbench_run(result, family, result->time_ns->median);
    json_object_update_new(median, json_pack("{s:s+, s:s, s:s, s:s}", "name", result->name,
                                             "_median", "run_type", "aggregate", "aggregate_name",
                                             "median", "aggregate_unit", "time"));
    json_write(writer, NULL, median);
}

void write_gbench(FILE *file, const Run *run) {
    json_t *context =
        json_pack("{s:s, s:s, s:s, s:i}", "date", or_empty(run->date), "host_name",
                  or_empty(run->machine->host), "executable", or_empty(run->command_line),
                  "num_cpus", (int)strtol(or_empty(run->machine->cores), NULL, 10));
    if (run->partial)
        json_object_set_new(context, "partial", json_true());
    JsonWriter writer = {file, STYLE_FILE};
    json_write_open(&writer, NULL, '{');
    json_write(&writer, "context", context);
    json_write_open(&writer, "benchmarks", '[');
    int family = 0;
    for (ResultWalk walk = {run->tests}; walk_next(&walk);)
        if (walk.result->time_ns)
            put_gbench_family(&writer, walk.result, family++);
    for (int i = 0; i < run->errors.count; i++) {
        json_t *failure = gbench_run(&(Result){.name = (char[]){"the run"}}, family++, 0);
        json_object_update_new(failure, json_pack("{s:b, s:s}", "error_occurred", true,
                                                  "error_message", run->errors.items[i]));
        json_write(&writer, NULL, failure);
    }
    json_write_close(&writer, ']');
    json_write_close(&writer, '}');
    fputc('\n', file);
}
