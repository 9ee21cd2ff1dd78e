#include "benchmark/runner/sweeps.h"

#include "core/base.h"
#include "runner/cases/case.h"
#include "runner/files/json.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_POINTS = 4, PLOT_WIDTH = 72, PLOT_HEIGHT = 6 };

// Throughput must fall below this share, from the bottom of one interval to the top of the next.
static const double CLIFF = 0.8;

static double work_of(const json_t *result) {
    const double flops = json_number_at(result, "flops");
    return flops > 0 ? flops : json_number_at(result, "bytes");
}

static double rate_of(const json_t *result, const char *end) {
    return work_of(result) / json_number_at(json_object_get(result, "time_ns"), end);
}

// The kernel and suite, with the parameters that are words and so cannot be swept.
static char *series_of(const char *name, const json_t *result) {
    char *series = text_format("%.*s", (int)strcspn(name, "@"), name);
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(result, "params"), key, value) {
        if (isalpha((unsigned char)*json_text_at(json_object_get(result, "params"), key)))
            text_append(&series, " ", "%s=%s", key, json_string_value(value));
    }
    return series;
}

// The parameters in which one result differs from another. To be freed.
static char *label_of(const json_t *result, const json_t *other) {
    char *label = text_copy("");
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(result, "params"), key, value) {
        if (!json_equal(value, json_object_get(json_object_get(other, "params"), key)))
            text_append(&label, ":", "%s=%s", key, json_string_value(value));
    }
    return label;
}

static void plot(json_t *document, const char *title, json_t *const *points, int count) {
    // Several points may share a column, which then shows the slowest.
    const int columns = assay_min(count, PLOT_WIDTH);
    const int thickness = assay_min(PLOT_WIDTH / columns, 3);
    double rates[PLOT_WIDTH] = {0};
    bool cliffs[PLOT_WIDTH] = {false};
    double best = 0;
    for (int i = 0; i < count; i++) {
        const int column = (int)((int64_t)i * columns / count);
        const double rate = rate_of(points[i], "median");
        rates[column] = rates[column] > 0 ? fmin(rates[column], rate) : rate;
        cliffs[column] |= json_object_get(points[i], "cliff") != NULL;
        best = fmax(best, rate);
    }
    static const char *const EIGHTHS[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    char *text = text_format("%s, in %s", title,
                             json_number_at(points[0], "flops") > 0 ? "GFLOP/s" : "GB/s");
    for (int row = PLOT_HEIGHT - 1; row >= -1; row--) {
        text_append(&text, "\n", row < 0 ? "         " : "%7.3g |", best * (row + 1) / PLOT_HEIGHT);
        for (int x = 0; x < columns * thickness; x++) {
            const int height = (int)lround(8 * (PLOT_HEIGHT * rates[x / thickness] / best - row));
            text_append(&text, "", "%s",
                        row >= 0                ? EIGHTHS[assay_clamp(height, 0, 8)]
                        : cliffs[x / thickness] ? "^"
                                                : "-");
        }
    }
    char *ends[] = {label_of(points[0], points[count - 1]), label_of(points[count - 1], points[0])};
    text_append(&text, "\n", "         from %s to %s", ends[0], ends[1]);
    json_add_lines(document, "notes", text);
    for (int i = 1; i < count; i++) {
        if (!json_object_get(points[i], "cliff"))
            continue;
        char *label = label_of(points[i], points[i - 1]);
        char *line = text_format("         ^ cliff at %s: %.0f%% less", label,
                                 100 * (1 - json_number_at(points[i], "cliff")));
        json_add_lines(document, "notes", line);
        free(line);
        free(label);
    }
    free(ends[0]);
    free(ends[1]);
    free(text);
}

// `names` are those of one series, in the order that they ran; those from `first` on may be a
// sweep.
static int take_sweep(json_t *document, const char *series, const json_t *names, int first) {
    json_t **points = NULL;
    int count = 0;
    json_t *members = json_array();
    for (size_t i = (size_t)first; i < json_array_size(names); i++) {
        json_t *result =
            json_object_get(json_object_get(document, "tests"), json_text_in(names, i));
        if (count > 0 && work_of(result) <= work_of(points[count - 1]))
            break;
        APPEND(points, count, result);
        json_array_append(members, json_array_get(names, i));
    }
    if (count >= LEAST_POINTS) {
        for (int i = 1; i < count; i++)
            if (rate_of(points[i], "low") < CLIFF * rate_of(points[i - 1], "high"))
                json_object_set_new(
                    points[i], "cliff",
                    json_real(rate_of(points[i], "median") / rate_of(points[i - 1], "median")));
        json_array_append_new(json_object_get(document, "sweeps"),
                              json_pack("{s:s, s:O}", "name", series, "tests", members));
        plot(document, series, points, count);
    }
    json_decref(members);
    free(points);
    return count;
}

void sweeps_mark(json_t *document) {
    json_object_set_new(document, "sweeps", json_array());
    json_t *groups = json_object();
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(document, "tests"), name, value) {
        if (!json_object_get(value, "time_ns") || result_status(value) != STATUS_PASSED ||
            !json_object_get(value, "swept"))
            continue;
        char *series = series_of(name, value);
        json_add_lines(groups, series, name);
        free(series);
    }
    json_object_foreach(groups, name, value) {
        for (int first = 0; first < (int)json_array_size(value);)
            first += take_sweep(document, name, value, first);
    }
    json_decref(groups);
}
