#include "results/pretty.h"

#include "core/base.h"
#include "runner/cases/case.h"
#include "runner/files/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char RED[] = "\033[31m", GREEN[] = "\033[32m", YELLOW[] = "\033[33m",
                  BOLD[] = "\033[1m", DIM[] = "\033[2m";

// Names come from users' files, and must not steer the terminal.
ASSAY_PRINTF(3)
static void paint(const Pretty *pretty, const char *color, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = text_vformat(format, args);
    va_end(args);
    for (char *at = text; *at; at++)
        if ((unsigned char)*at < ' ' && *at != '\n' && *at != '\t')
            *at = '?';
    const bool colored = pretty->color && color;
    fprintf(pretty->file, "%s%s%s", colored ? color : "", text, colored ? "\033[0m" : "");
    free(text);
}

static bool logs(int level) {
    return settings.log_level == LOG_UNSET || settings.log_level >= level;
}

static int decimals(double value) {
    return value < 9.995 ? 2 : value < 99.95;
}

static void format_scaled(double value, const char *const units[4], char text[QUANTITY_SIZE]) {
    int unit = 0;
    for (; value >= 999.5 && unit < 3; unit++)
        value /= 1000;
    snprintf(text, QUANTITY_SIZE, "%.*f %s", decimals(value), value, units[unit]);
}

void format_time(double nanoseconds, char text[QUANTITY_SIZE]) {
    format_scaled(nanoseconds, (const char *const[]){"ns", "us", "ms", "s"}, text);
}

static void print_lines(const Pretty *pretty, const char *color, const char *indent,
                        const json_t *lines) {
    for (size_t i = 0; i < json_array_size(lines); i++)
        paint(pretty, color, "%s%s\n", indent, json_text_in(lines, i));
}

void pretty_lines(const Pretty *pretty, const json_t *lines) {
    print_lines(pretty, NULL, "", lines);
}

void pretty_header(Pretty *pretty, const json_t *document) {
    pretty->counts = json_object();
    pretty->repeated = json_object();
    pretty->flags = json_object();
    if (!logs(LOG_CONFIG))
        return;
    const json_t *machine = json_object_get(document, "machine");
    paint(pretty, NULL, "%s on %s; seed %s, threads %s, mode %s\n",
          json_text_at(document, "Version"), json_text_at(machine, "cpu"),
          json_text_at(document, "Seed"), json_text_at(document, "Threads"),
          json_text_at(document, "Dataset mode"));
    const char *backend;
    json_t *device;
    json_object_foreach(json_object_get(machine, "devices"), backend, device)
        paint(pretty, NULL, "%s: %s (%s)\n", backend, json_text_at(device, "name"),
              json_text_at(device, "kind"));
}

// Adds to a count in an object, and returns the new count.
static json_int_t bump(json_t *object, const char *key) {
    json_t *count = json_object_get(object, key);
    if (!count)
        json_object_set_new(object, key, count = json_integer(0));
    json_integer_set(count, json_integer_value(count) + 1);
    return json_integer_value(count);
}

static json_t *child_object(json_t *parent, const char *key) {
    if (!json_object_get(parent, key))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

// The wider half of an interval, as a percentage of its centre.
static double spread(const json_t *interval, const char *centre_key) {
    const double centre = json_number_at(interval, centre_key);
    return 100 *
           fmax(json_number_at(interval, "high") - centre,
                centre - json_number_at(interval, "low")) /
           centre;
}

static void print_timing(const Pretty *pretty, const json_t *result) {
    const json_t *time = json_object_get(result, "time_ns");
    char text[QUANTITY_SIZE];
    if (json_object_get(result, "instructions")) {
        format_scaled(json_number_at(result, "instructions"),
                      (const char *const[]){"", "k", "M", "G"}, text);
        paint(pretty, NULL, "%9s instructions (emulated, so not timed)", text);
    }
    const double median = json_number_at(time, "median");
    if (!(median > 0))
        return;
    format_time(median, text);
    const double flops = json_number_at(result, "flops");
    const double rate = (flops > 0 ? flops : json_number_at(result, "bytes")) / median;
    paint(pretty, NULL, "%9s ±%5.1f%% %7.*f %-7s", text, spread(time, "median"), decimals(rate),
          rate, flops > 0 ? "GFLOP/s" : "GB/s");
    const json_t *roofline = json_object_get(result, "roofline");
    paint(pretty, NULL, roofline ? " %5.0f%%" : "       ", 100 * json_number_at(roofline, "share"));
    const json_t *speedup = json_object_get(result, "speedup");
    const double ratio = json_number_at(speedup, "ratio");
    if (speedup)
        paint(pretty, NULL, " %8.*fx ±%.1f%%", decimals(ratio) + (ratio < 2), ratio,
              spread(speedup, "ratio"));
}

static void print_measurements(const Pretty *pretty, const json_t *result) {
    const char *name;
    json_t *measurement;
    json_object_foreach(json_object_get(result, "measurements"), name, measurement) {
        const json_t *raw = json_object_get(measurement, "raw");
        double sum = 0;
        for (size_t i = 0; i < json_array_size(raw); i++)
            sum += json_number_value(json_array_get(raw, i));
        paint(pretty, DIM, "      %s: %.6g %s, the mean of %zu\n", name,
              sum / (double)json_array_size(raw), json_text_at(measurement, "unit"),
              json_array_size(raw));
    }
}

static void print_failure(const Pretty *pretty, const json_t *result) {
    const json_t *smallest = json_object_get(result, "smallest");
    const json_t *shown = smallest ? smallest : result;
    if (smallest)
        paint(pretty, NULL, "      smallest failing case: %s\n", json_text_at(smallest, "case"));
    print_lines(pretty, RED, "      ", json_object_get(shown, "errors"));
    print_lines(pretty, NULL, "        ", json_object_get(shown, "map"));
    if (json_object_get(result, "rerun"))
        paint(pretty, NULL, "      rerun: %s\n", json_text_at(shown, "rerun"));
}

static void print_flags(const Pretty *pretty, const json_t *flags) {
    for (size_t i = 0; i < json_array_size(flags); i++) {
        const char *flag = json_text_in(flags, i);
        paint(pretty, YELLOW, "%s%.*s", i ? ", " : "  ", (int)strcspn(flag, ":"), flag);
        if (strchr(flag, ':'))
            bump(pretty->flags, flag);
    }
}

static void print_row(const Pretty *pretty, const json_t *result, int name_width) {
    const Status status = result_status(result);
    const char *backend = json_text_at(result, "backend");
    const char *color = status_is_bad(status)      ? RED
                        : status == STATUS_PASSED  ? GREEN
                        : status == STATUS_SKIPPED ? YELLOW
                                                   : NULL;
    paint(pretty, NULL, "  %s/%-*s", backend, name_width - (int)strlen(backend),
          json_text_at(result, "variant"));
    const bool has_figures =
        json_object_get(result, "time_ns") || json_object_get(result, "instructions");
    paint(pretty, color, "  %-*s", has_figures ? 10 : 0, STATUS_NAMES[status]);
    if (logs(LOG_MEASUREMENTS))
        print_timing(pretty, result);
    if (!pretty->is_benchmark && status == STATUS_PASSED &&
        json_number_at(result, "error_bound_used") > 0)
        paint(pretty, DIM, "  (used %.3g%% of the error bound)",
              100 * json_number_at(result, "error_bound_used"));
    print_flags(pretty, json_object_get(result, "flags"));
    fputc('\n', pretty->file);
    if (status_is_bad(status) && logs(LOG_ERRORS) && json_object_get(result, "repeats"))
        paint(pretty, RED, "      %s\n", json_text_in(json_object_get(result, "errors"), 0));
    else if (status_is_bad(status) && logs(LOG_ERRORS))
        print_failure(pretty, result);
    if (logs(LOG_ERRORS))
        print_lines(pretty, DIM, "      ", json_object_get(result, "infos"));
    if (settings.instruments && logs(LOG_MEASUREMENTS))
        print_measurements(pretty, result);
}

// A validation run has thousands of rows. Unless asked, it shows only each kernel's first failures.
static bool is_shown(Pretty *pretty, const json_t *result) {
    const Status status = result_status(result);
    if (pretty->is_benchmark || settings.log_level != LOG_UNSET ||
        (settings.cases.count > 0 && !json_object_get(result, "repeats")))
        return logs(LOG_TESTS);
    const bool repeats = json_object_get(result, "repeats") != NULL;
    char *key = NULL;
    if (status == STATUS_SKIPPED)
        key = text_format("skipped on %s: %s", json_text_at(result, "backend"),
                          json_text_at(result, "reason"));
    else if (repeats)
        key = text_format("more failures of %s/%s/%s", json_text_at(result, "backend"),
                          json_text_at(result, "operator"), json_text_at(result, "variant"));
    if (key)
        bump(pretty->repeated, key);
    free(key);
    return status_is_bad(status) && !repeats;
}

void pretty_block(Pretty *pretty, const char *title, const json_t *results,
                  void (*before_printing)(void)) {
    int name_width = 16;
    const char *baseline = NULL;
    size_t i;
    json_t *result;
    json_array_foreach(results, i, result) {
        const char *backend = json_text_at(result, "backend");
        name_width =
            assay_max(name_width, (int)(strlen(backend) + strlen(json_text_at(result, "variant"))));
        if (json_object_get(result, "speedup"))
            baseline = json_text_at(json_object_get(result, "speedup"), "over");
        bump(child_object(child_object(pretty->counts, json_text_at(result, "operator")), backend),
             json_text_at(result, "status"));
    }
    bool titled = false;
    json_array_foreach(results, i, result) {
        if (!is_shown(pretty, result))
            continue;
        if (!titled) {
            before_printing();
            paint(pretty, BOLD, "\n%s\n", title);
        }
        if (!titled && pretty->is_benchmark && logs(LOG_MEASUREMENTS))
            paint(pretty, DIM,
                  "  %-*s  verdict      median     95%%    throughput    limit   speed-up%s\n",
                  name_width + 1, "kernel",
                  baseline && !settings.baseline && !strstr(baseline, "/" REFERENCE_VARIANT "/")
                      ? " over the baseline"
                      : "");
        titled = true;
        print_row(pretty, result, name_width);
    }
    if (titled)
        fflush(pretty->file);
}

static void print_counts(const Pretty *pretty) {
    const char *op;
    json_t *backends;
    fputc('\n', pretty->file);
    json_object_foreach(pretty->counts, op, backends) {
        paint(pretty, NULL, "%-24s", op);
        const char *backend;
        json_t *counts;
        json_object_foreach(backends, backend, counts) {
            const double passed = json_number_at(counts, "passed");
            const double bad = json_number_at(counts, "failed") +
                               json_number_at(counts, "crashed") +
                               json_number_at(counts, "timeout");
            paint(pretty,
                  bad > 0      ? RED
                  : passed > 0 ? GREEN
                               : YELLOW,
                  "  %s %.0f/%.0f", backend, passed,
                  passed + bad + json_number_at(counts, "skipped"));
        }
        fputc('\n', pretty->file);
    }
    const char *what;
    json_t *count;
    json_object_foreach(pretty->repeated, what, count)
        paint(pretty, YELLOW, "%lld %s\n", (long long)json_integer_value(count), what);
}

void pretty_footer(Pretty *pretty, const json_t *document, const long counts[STATUS_COUNT]) {
    if (logs(LOG_TESTS) && !pretty->is_benchmark)
        print_counts(pretty);
    if (logs(LOG_TESTS)) {
        const long bad = counts[STATUS_FAILED] + counts[STATUS_CRASHED] + counts[STATUS_TIMEOUT];
        fputc('\n', pretty->file);
        print_lines(pretty, NULL, "", json_object_get(document, "notes"));
        print_lines(pretty, YELLOW, "", json_object_get(document, "flags"));
        if (json_object_get(document, "partial"))
            paint(pretty, YELLOW, "the run was interrupted, so these results are partial\n");
        const char *flag;
        json_t *count;
        json_object_foreach(pretty->flags, flag, count) paint(pretty, YELLOW, "%s\n", flag);
        paint(pretty, bad ? RED : GREEN, "%ld passed, %ld failed, %ld skipped in %.1f s\n",
              counts[STATUS_PASSED], bad, counts[STATUS_SKIPPED],
              json_number_at(document, "seconds"));
    }
    json_decref(pretty->counts);
    json_decref(pretty->repeated);
    json_decref(pretty->flags);
}
