// Times a network that has been checked.
#include "benchmark/network/network.h"

#include "benchmark/runner/limits.h"
#include "benchmark/runner/timing.h"
#include "runner/files/json.h"

#include <math.h>
#include <stdlib.h>

static const double WARM_UP_SECONDS = 0.2, USUAL_SECONDS = 2;
// Kernels whose threads race to add may differ from run to run, but only by rounding.
static const double MOST_DRIFT = 1e-3;
enum { MOST_USUAL_PASSES = 1000 };

// Each round has a Lap for each layer, and then one for the whole pass.
typedef struct {
    Lap **rounds;
    int count;
} Laps;

static char *run_pass(const Network *network, bool by_layer, Lap *laps) {
    const int layers = network->graph->layer_count;
    double timeout = 0;
    for (int i = 0; i < layers; i++)
        timeout += case_timeout(&network->cases[i]);
    wire_put_int(link_begin(network->link, REQUEST_PASS), by_layer);
    Verdict verdict = network_ask(network, timeout);
    char *fault =
        verdict.status == STATUS_PASSED ? NULL : text_format("a pass: %s", verdict.errors);
    if (!fault)
        wire_raw(&network->link->reply, laps, (by_layer ? (size_t)layers : 1) * sizeof *laps);
    verdict_free(&verdict);
    return fault;
}

static bool has_enough(const Laps *laps, double seconds) {
    if (settings.iterations)
        return laps->count == settings.iterations;
    return laps->count == MOST_USUAL_PASSES ||
           (laps->count >= LEAST_SAMPLES && seconds >= USUAL_SECONDS);
}

// The two kinds of pass alternate, so that both meet the same conditions.
static char *take_laps(const Network *network, Laps *laps) {
    const int layers = network->graph->layer_count;
    char *fault = NULL;
    for (const double start = clock_seconds(); !fault && clock_seconds() - start < WARM_UP_SECONDS;)
        fault = run_pass(network, false, &(Lap){0});
    for (const double start = clock_seconds();
         !fault && !has_enough(laps, clock_seconds() - start);) {
        Lap *round = graph_own(network->graph, allocate((size_t)layers + 1, sizeof *round));
        APPEND(laps->rounds, laps->count, round);
        fault = run_pass(network, true, round);
        fault = fault ? fault : run_pass(network, false, &round[layers]);
    }
    return fault;
}

static bool values_agree(const float *checked, const float *timed, int64_t count) {
    double largest = 0;
    for (int64_t i = 0; i < count; i++)
        largest = fmax(largest, fabs((double)checked[i]));
    for (int64_t i = 0; i < count; i++)
        if (!(fabs((double)timed[i] - (double)checked[i]) <= MOST_DRIFT * largest))
            return false;
    return true;
}

// Returns the median.
static double record_times(json_t *result, const Laps *laps, int index) {
    int with_timer = 0;
    for (int i = 0; i < laps->count; i++)
        with_timer += laps->rounds[i][index].device_time > 0;
    const bool by_device = 2 * with_timer > laps->count;
    double *times = allocate((size_t)laps->count, sizeof *times);
    json_t *samples = json_array();
    for (int i = 0; i < laps->count; i++) {
        const Lap lap = laps->rounds[i][index];
        times[i] =
            fmax((double)(by_device && lap.device_time ? lap.device_time : lap.host_time), 1);
        json_array_append_new(samples, json_real(times[i]));
    }
    const Interval time = median_interval(times, laps->count, USUAL_RISK);
    free(times);
    json_object_update_new(result,
                           json_pack("{s:{s:f, s:f, s:f}, s:o, s:s}", "time_ns", "median",
                                     time.middle, "low", time.low, "high", time.high, "samples_ns",
                                     samples, "timer", by_device ? "device" : "host"));
    return time.middle;
}

static void record_laps(Network *network, const Laps *laps) {
    const int layers = network->graph->layer_count;
    const char *caveat = host_caveat(network->link->host);
    double sum = 0;
    for (int i = 0; i < layers; i++)
        sum += record_times(network->cases[i].rows->result, laps, i);
    for (const Case *test = network->cases; test < network->cases + layers; test++) {
        json_t *result = test->rows->result;
        const json_t *time = json_object_get(result, "time_ns");
        json_object_set_new(result, "share", json_real(json_number_at(time, "median") / sum));
        json_t *samples = json_deep_copy(json_object_get(result, "samples_ns"));
        json_object_set_new(json_object_get(result, "measurements"), "Wall clock/Wall clock time",
                            json_pack("{s:o, s:s}", "raw", samples, "unit", "ns"));
        if (!caveat)
            limits_apply(hosts.links, test, test->rows, false);
    }
    json_t *summary = network->summary;
    record_times(summary, laps, layers);
    json_object_set_new(summary, "sum_of_layers_ns", json_real(sum));
    json_add_lines(summary, "flags", caveat);
    if (text_equal(json_text_at(catalogue_device(network->cases->rows->kernel), "kind"),
                   "software"))
        json_add_lines(summary, "flags", "software GPU");
    if (laps->count < LEAST_SAMPLES)
        json_add_lines(summary, "flags",
                       "few samples: too few for a 95% interval, so it spans them all");
}

char *network_time(Network *network) {
    Graph *graph = network->graph;
    const float **checked =
        graph_own(graph, allocate((size_t)graph->output_count, sizeof(float *)));
    for (int i = 0; i < graph->output_count; i++)
        checked[i] = graph_own(graph, network_read(network, graph->outputs[i]));
    Laps laps = {0};
    char *fault = take_laps(network, &laps);
    for (int i = 0; i < graph->output_count && !fault; i++) {
        const Blob *output = graph->outputs[i];
        float *timed = network_read(network, output);
        if (!values_agree(checked[i], timed, dims_count(output->dims)))
            fault = text_format("the timed passes give another '%s' than the checked one did",
                                output->name);
        free(timed);
    }
    if (!fault)
        record_laps(network, &laps);
    free(laps.rounds);
    return fault;
}
