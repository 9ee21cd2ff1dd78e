#include "benchmark/network/logs.h"

#include "core/base.h"
#include "runner/files/json.h"

#include <time.h>
#include <unistd.h>

// Collective Knowledge finds a line by the file that glog's prefix names. Numbers are printed in
// full, since it drops those with an exponent.
#define TIMER_FILE "caffe.cpp:400"
#define NET_FILE "net.cpp:100"

ASSAY_PRINTF(3)
static void log_line(FILE *file, const char *source, const char *format, ...) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char date[32];
    strftime(date, sizeof date, "%m%d %T", localtime_r(&now.tv_sec, &(struct tm){0}));
    fprintf(file, "I%s.%06ld %5d %s] ", date, now.tv_nsec / 1000, (int)getpid(), source);
    va_list args;
    va_start(args, format);
    vfprintf(file, format, args);
    va_end(args);
    fputc('\n', file);
}

static double total_ms(const json_t *timed) {
    const json_t *samples = json_object_get(timed, "samples_ns");
    double total = 0;
    for (size_t i = 0; i < json_array_size(samples); i++)
        total += json_number_value(json_array_get(samples, i));
    return total / 1e6;
}

// Caffe's figures are means.
static double mean_ms(const json_t *timed) {
    return total_ms(timed) / (double)json_array_size(json_object_get(timed, "samples_ns"));
}

static double data_bytes(const json_t *network) {
    return json_number_at(json_object_get(network, "memory_bytes"), "activations");
}

void write_caffe_log(FILE *file, const json_t *document) {
    const json_t *network = json_object_get(document, "network");
    log_line(file, NET_FILE, "Memory required for data: %.0f", data_bytes(network));
    log_line(file, TIMER_FILE, NO_BACKWARD_PASS);
    const json_t *flags = json_object_get(network, "flags");
    for (size_t i = 0; i < json_array_size(flags); i++)
        log_line(file, TIMER_FILE, "Note: %s", json_text_in(flags, i));
    if (!json_object_get(network, "time_ns"))
        return;
    log_line(file, TIMER_FILE, "Average time per layer: ");
    const char *name;
    json_t *result;
    json_object_foreach(json_object_get(document, "tests"), name, result) {
        log_line(file, TIMER_FILE, "%10s\tforward: %.6f ms.", json_text_at(result, "layer"),
                 mean_ms(result));
    }
    log_line(file, TIMER_FILE, "Average Forward pass: %.6f ms.", mean_ms(network));
    log_line(file, TIMER_FILE, "Total Time: %.6f ms.", total_ms(network));
}

void write_ck_timer(FILE *file, const json_t *document) {
    const json_t *network = json_object_get(document, "network");
    if (!json_object_get(network, "time_ns")) {
        fputs("{\"post_processed\": \"no\"}\n", file); // lest an earlier run's be read
        return;
    }
    json_t *layers = json_array();
    const char *name;
    json_t *result;
    json_object_foreach(json_object_get(document, "tests"), name, result) {
        json_array_append_new(
            layers, json_pack("{s:i, s:s, s:s, s:f, s:f}", "index", (int)json_array_size(layers),
                              "label", json_text_at(result, "layer"), "direction", "forward",
                              "time_ms", mean_ms(result), "time_s", mean_ms(result) / 1e3));
    }
    const double pass = mean_ms(network);
    const double total = total_ms(network);
    json_t *timer =
        json_pack("{s:o, s:f, s:f, s:f, s:f, s:f, s:I, s:s}", "per_layer_info", layers,
                  "time_fw_ms", pass, "time_fw_s", pass / 1e3, "time_total_ms", total,
                  "time_total_s", total / 1e3, "execution_time", total / 1e3, "memory_bytes",
                  (json_int_t)data_bytes(network), "post_processed", "yes");
    write_json(file, timer);
    json_decref(timer);
}
