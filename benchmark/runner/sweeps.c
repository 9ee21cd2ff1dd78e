#include "benchmark/runner/sweeps.h"

#include "runner/files/text_map.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_POINTS = 4, PLOT_WIDTH = 72, PLOT_HEIGHT = 6 };

// Throughput must fall below this share, from the bottom of one interval to the top of the next.
static const double CLIFF = 0.8;

// What a sweep needs of a result. It is small, since a sweep may have very many.
typedef struct {
    int place; // among the run's results
    double work;
    Times time;
    bool is_cliff;
} Point;

typedef LIST_OF(Point) Series;

static double rate_of(const Point *point) {
    return point->work / point->time.median;
}

// The kernel and suite, with the parameters that are words and so cannot be swept. To be freed.
static char *series_name(const Result *result) {
    char *name = text_format("%.*s", (int)strcspn(result->name, "@"), result->name);
    for (int i = 0; i < result->params.count; i++) {
        const ParamText *param = &result->params.items[i];
        if (isalpha((unsigned char)*param->value))
            text_append(&name, " ", "%s=%s", param->name, param->value);
    }
    return name;
}

// The parameters in which one point differs from another. To be freed.
static char *label_of(const Run *run, const Point *point, const Point *other_point) {
    Result *result = store_get(run->tests, point->place);
    Result *other = store_get(run->tests, other_point->place);
    char *label = text_copy("");
    for (int i = 0; i < result->params.count; i++) {
        const ParamText *param = &result->params.items[i];
        if (!text_equal(param->value, result_param(other, param->name)))
            text_append(&label, ":", "%s=%s", param->name, param->value);
    }
    result_free(result);
    result_free(other);
    return label;
}

static void plot(Run *run, const char *title, const Point *points, int count) {
    // Several points may share a column, which then shows the slowest.
    const int columns = assay_min(count, PLOT_WIDTH);
    const int thickness = assay_min(PLOT_WIDTH / columns, 3);
    double rates[PLOT_WIDTH] = {0};
    bool cliffs[PLOT_WIDTH] = {false};
    double best = 0;
    for (int i = 0; i < count; i++) {
        const int column = (int)((int64_t)i * columns / count);
        const double rate = rate_of(&points[i]);
        rates[column] = rates[column] > 0 ? fmin(rates[column], rate) : rate;
        cliffs[column] |= points[i].is_cliff;
        best = fmax(best, rate);
    }
    static const char *const EIGHTHS[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    Result *first = store_get(run->tests, points->place);
    char *text = text_format("%s, in %s", title, first->flops.value > 0 ? "GFLOP/s" : "GB/s");
    result_free(first);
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
    const Point *last = &points[count - 1];
    char *ends[] = {label_of(run, points, last), label_of(run, last, points)};
    text_append(&text, "\n", "         from %s to %s", ends[0], ends[1]);
    texts_add(&run->notes, text);
    for (const Point *point = points + 1; point <= last; point++) {
        if (!point->is_cliff)
            continue;
        char *label = label_of(run, point, point - 1);
        texts_add_format(&run->notes, "         ^ cliff at %s: %.0f%% less", label,
                         100 * (1 - rate_of(point) / rate_of(point - 1)));
        free(label);
    }
    free(ends[0]);
    free(ends[1]);
    free(text);
}

static void add_sweep(Run *run, const char *name, Point *points, int count) {
    SizeSweep sweep = {text_copy(name)};
    for (Point *point = points; point < points + count; point++) {
        Result *result = store_get(run->tests, point->place);
        texts_add(&sweep.tests, result->name);
        point->is_cliff = point > points && point->work / point->time.low <
                                                CLIFF * point[-1].work / point[-1].time.high;
        if (point->is_cliff) {
            result->cliff = optional_real(rate_of(point) / rate_of(point - 1));
            store_put(run->tests, result);
        }
        result_free(result);
    }
    LIST_ADD(run->sweeps, sweep);
    plot(run, name, points, count);
}

// A sweep is a stretch of a series in which the work keeps growing.
static void find_sweeps(Run *run, const char *name, Series series) {
    for (int first = 0, end = 1; first < series.count; first = end++) {
        while (end < series.count && series.items[end].work > series.items[end - 1].work)
            end++;
        if (end - first >= LEAST_POINTS)
            add_sweep(run, name, &series.items[first], end - first);
    }
}

void sweeps_mark(Run *run) {
    run->sweeps.is_set = true;
    TextMap *places = text_map_create(); // of each series in the list
    LIST_OF(Series) all = {0};
    for (ResultWalk walk = {run->tests}; walk_next(&walk);) {
        const Result *result = walk.result;
        if (!result->time_ns || result->status != STATUS_PASSED || !result->swept)
            continue;
        char *name = series_name(result);
        const int place = text_map_has(places, name) ? (int)text_map_get(places, name) : all.count;
        if (!all.items || place == all.count)
            LIST_ADD(all, (Series){0});
        text_map_set(places, name, place);
        LIST_ADD(all.items[place], ((Point){walk.place, result_work(result), *result->time_ns}));
        free(name);
    }
    const char *name = NULL;
    for (int i = 0; i < all.count; i++) {
        name = text_map_next(places, name);
        find_sweeps(run, name, all.items[i]);
        free(all.items[i].items);
    }
    free(all.items);
    text_map_free(places);
}
