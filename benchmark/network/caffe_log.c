#include "benchmark/network/logs.h"

#include "core/base.h"
#include "runner/files/json_stream.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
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

static double total_ms(Reals samples_ns) {
    double total = 0;
    for (int i = 0; i < samples_ns.count; i++)
        total += samples_ns.items[i];
    return total / 1e6;
}

// Caffe's figures are means.
static double mean_ms(Reals samples_ns) {
    return total_ms(samples_ns) / samples_ns.count;
}

// Collective Knowledge drops a row unless its label is one word of letters, digits, '_' and '/'.
// To be freed.
static char *label_of(const char *layer) {
    char *label = text_copy(*layer ? layer : "_");
    for (char *at = label; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '/')
            *at = '_';
    return label;
}

void write_caffe_log(FILE *file, const Run *run) {
    const NetworkResult *network = run->network;
    log_line(file, NET_FILE, "Memory required for data: %" PRId64,
             network->memory_bytes->activations);
    log_line(file, TIMER_FILE, NO_BACKWARD_PASS);
    for (int i = 0; i < network->flags.count; i++)
        log_line(file, TIMER_FILE, "Note: %s", network->flags.items[i]);
    if (!network->time_ns)
        return;
    log_line(file, TIMER_FILE, "Average time per layer: ");
    for (ResultWalk walk = {run->tests}; walk_next(&walk);) {
        char *label = label_of(walk.result->layer);
        log_line(file, TIMER_FILE, "%10s\tforward: %.6f ms.", label,
                 mean_ms(walk.result->samples_ns));
        free(label);
    }
    log_line(file, TIMER_FILE, "Average Forward pass: %.6f ms.", mean_ms(network->samples_ns));
    log_line(file, TIMER_FILE, "Total Time: %.6f ms.", total_ms(network->samples_ns));
}

void write_ck_timer(FILE *file, const Run *run) {
    const NetworkResult *network = run->network;
    if (!network->time_ns) {
        fputs("{\"post_processed\": \"no\"}\n", file); // so that an earlier run's is not read
        return;
    }
    json_t *layers = json_array();
    for (ResultWalk walk = {run->tests}; walk_next(&walk);) {
        const double time = mean_ms(walk.result->samples_ns);
        char *label = label_of(walk.result->layer);
        json_array_append_new(layers, json_pack("{s:i, s:s, s:s, s:f, s:f}", "index", walk.place,
                                                "label", label, "direction", "forward", "time_ms",
                                                time, "time_s", time / 1e3));
        free(label);
    }
    const double pass = mean_ms(network->samples_ns);
    const double total = total_ms(network->samples_ns);
    json_print(file,
               json_pack("{s:o, s:f, s:f, s:f, s:f, s:f, s:I, s:s}", "per_layer_info", layers,
                         "time_fw_ms", pass, "time_fw_s", pass / 1e3, "time_total_ms", total,
                         "time_total_s", total / 1e3, "execution_time", total / 1e3, "memory_bytes",
                         (json_int_t)network->memory_bytes->activations, "post_processed", "yes"));
}
