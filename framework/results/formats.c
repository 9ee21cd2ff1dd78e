#include "results/formats.h"

#include "core/base.h"
#include "results/report.h"
#include "runner/files/json.h"

#include <stdlib.h>
#include <string.h>

enum { DIGITS = 9 };

void write_json(FILE *file, const json_t *document) {
    json_dumpf(document, file, JSON_INDENT(1) | JSON_REAL_PRECISION(DIGITS));
    fputc('\n', file);
}

static void put_xml(FILE *file, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'\n", *text))
            fprintf(file, "&#%d;", *text);
        else if (strncmp(text, "\xEF\xBF\xBE", 3) == 0 || strncmp(text, "\xEF\xBF\xBF", 3) == 0)
            text += 2; // XML forbids U+FFFE and U+FFFF
        else
            fputc((unsigned char)*text < ' ' && *text != '\t' ? '?' : *text, file);
    }
}

static void put_xml_lines(FILE *file, const json_t *lines) {
    for (size_t i = 0; i < json_array_size(lines); i++) {
        put_xml(file, json_text_in(lines, i));
        fputc('\n', file);
    }
}

static void put_test_case(FILE *file, const char *name, const json_t *result) {
    const Status status = result_status(result);
    fputs("<testcase classname=\"", file);
    put_xml(file, json_text_at(result, "backend"));
    fputc('.', file);
    put_xml(file, json_text_at(result, "operator"));
    fputs("\" name=\"", file);
    put_xml(file, name);
    fputs("\">", file);
    const json_t *errors = json_object_get(result, "errors");
    const char *tag = status == STATUS_SKIPPED  ? "skipped"
                      : status == STATUS_FAILED ? "failure"
                                                : "error";
    if (status == STATUS_SKIPPED || status_is_bad(status)) {
        fprintf(file, "<%s message=\"", tag);
        put_xml(file, status == STATUS_SKIPPED ? json_text_at(result, "reason")
                                               : json_text_in(errors, 0));
        fputs("\">", file);
        put_xml_lines(file, errors);
        put_xml_lines(file, json_object_get(result, "map"));
        put_xml(file, json_text_at(result, "rerun"));
        fprintf(file, "</%s>", tag);
    }
    if (json_array_size(json_object_get(result, "flags")) > 0) {
        fputs("<system-out>", file);
        put_xml_lines(file, json_object_get(result, "flags"));
        fputs("</system-out>", file);
    }
    fputs("</testcase>\n", file);
}

void write_junit(FILE *file, const json_t *document) {
    json_t *tests = json_object_get(document, "tests");
    const json_t *errors = json_object_get(document, "errors");
    size_t counts[STATUS_COUNT + 1] = {[STATUS_FAILED] = json_array_size(errors)};
    const char *name;
    json_t *result;
    json_object_foreach(tests, name, result) counts[result_status(result)]++;
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"Assay\" "
            "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
            json_object_size(tests) + json_array_size(errors) - counts[STATUS_REFERENCE],
            counts[STATUS_FAILED], counts[STATUS_CRASHED] + counts[STATUS_TIMEOUT],
            counts[STATUS_SKIPPED], json_number_at(document, "seconds"));
    json_object_foreach(tests, name, result) {
        if (result_status(result) != STATUS_REFERENCE)
            put_test_case(file, name, result);
    }
    // Faults of the run as a whole, such as a missing backend or a regression.
    for (size_t i = 0; i < json_array_size(errors); i++) {
        result = json_pack("{s:s, s:s, s:s, s:[O]}", "status", "failed", "backend", "Assay",
                           "operator", "run", "errors", json_array_get(errors, i));
        put_test_case(file, json_text_in(errors, i), result);
        json_decref(result);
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

void write_csv(FILE *file, const json_t *document) {
    // A heading, then the key of a result's value, and the key inside that.
    static const char *const COLUMNS[][3] = {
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
    fputs("name", file);
    for (int i = 0; i < ASSAY_COUNT(COLUMNS); i++)
        fprintf(file, ",%s", COLUMNS[i][0]);
    fputs("\r\n", file);
    const char *name;
    json_t *result;
    json_object_foreach(json_object_get(document, "tests"), name, result) {
        put_csv_text(file, name);
        for (int i = 0; i < ASSAY_COUNT(COLUMNS); i++) {
            const json_t *value = json_object_get(result, COLUMNS[i][1]);
            value = COLUMNS[i][2] ? json_object_get(value, COLUMNS[i][2]) : value;
            value = json_is_array(value) ? json_array_get(value, 0) : value;
            fputc(',', file);
            if (json_is_string(value))
                put_csv_text(file, json_string_value(value));
            else if (json_is_number(value))
                fprintf(file, "%.*g", json_is_integer(value) ? 17 : DIGITS,
                        json_number_value(value));
        }
        fputs("\r\n", file);
    }
    if (json_object_get(document, "partial"))
        fprintf(file, "partial,interrupted%.*s\r\n", ASSAY_COUNT(COLUMNS) - 1,
                ",,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,");
}

static json_t *gbench_run(const char *name, const json_t *result, size_t family, double time) {
    json_t *run =
        json_pack("{s:s, s:I, s:i, s:s, s:s, s:I, s:i, s:I, s:f, s:f, s:s}", "name", name,
                  "family_index", (json_int_t)family, "per_family_instance_index", 0, "run_name",
                  name, "run_type", "iteration", "repetitions",
                  (json_int_t)json_array_size(json_object_get(result, "samples_ns")), "threads", 1,
                  "iterations", json_integer_value(json_object_get(result, "batch")), "real_time",
                  time, "cpu_time", time, "time_unit", "ns");
    if (json_object_get(result, "sampled"))
        json_object_set_new(run, "label", json_string("checked on a sample"));
    return run;
}

// Each sample is one of Google Benchmark's repetitions, which its U test needs.
void write_gbench(FILE *file, const json_t *document) {
    json_t *runs = json_array();
    size_t family = 0;
    const char *name;
    json_t *result;
    json_object_foreach(json_object_get(document, "tests"), name, result) {
        const json_t *samples = json_object_get(result, "samples_ns");
        for (size_t i = 0; i < json_array_size(samples); i++) {
            json_t *run =
                gbench_run(name, result, family, json_number_value(json_array_get(samples, i)));
            json_object_set_new(run, "repetition_index", json_integer((json_int_t)i));
            json_array_append_new(runs, run);
        }
        if (!samples)
            continue;
        json_t *median = gbench_run(name, result, family++,
                                    json_number_at(json_object_get(result, "time_ns"), "median"));
        json_object_update_new(median, json_pack("{s:s+, s:s, s:s, s:s}", "name", name, "_median",
                                                 "run_type", "aggregate", "aggregate_name",
                                                 "median", "aggregate_unit", "time"));
        json_array_append_new(runs, median);
    }
    const json_t *machine = json_object_get(document, "machine");
    json_t *whole =
        json_pack("{s:{s:s, s:s, s:s, s:i}, s:o}", "context", "date",
                  json_text_at(document, "date"), "host_name", json_text_at(machine, "host"),
                  "executable", json_text_at(document, "CommandLine"), "num_cpus",
                  (int)strtol(json_text_at(machine, "cores"), NULL, 10), "benchmarks", runs);
    if (json_object_get(document, "partial"))
        json_object_set_new(json_object_get(whole, "context"), "partial", json_true());
    write_json(file, whole);
    json_decref(whole);
}
