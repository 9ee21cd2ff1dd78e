#include "benchmark/network/logs.h"

#include "core/base.h"
#include "results/pretty.h"
#include "runner/files/json.h"

#include <stdlib.h>

enum { LONGEST_COLUMN = 44 };

// A `default` that chooses among variants says so in a note, as in "chose winograd".
static char *kernel_label(const json_t *result) {
    static const char CHOSE[] = "chose ";
    char *label = text_copy(json_text_at(result, "operator"));
    if (!text_equal(json_text_at(result, "variant"), "default"))
        text_append(&label, "/", "%s", json_text_at(result, "variant"));
    const json_t *infos = json_object_get(result, "infos");
    for (size_t i = 0; i < json_array_size(infos); i++) {
        const char *info = json_text_in(infos, i);
        const char *choice = strncmp(info, CHOSE, strlen(CHOSE)) == 0 ? info + strlen(CHOSE) : "";
        if (*choice)
            text_append(&label, "/", "%.*s", (int)strcspn(choice, " ,"), choice);
    }
    return label;
}

static char *layer_label(const json_t *result) {
    char *label = text_copy(json_text_at(result, "layer"));
    const size_t fused = json_array_size(json_object_get(result, "fused"));
    if (fused > 0)
        text_append(&label, " ", "(+%zu)", fused);
    return label;
}

static int column_width(json_t *tests, char *(*label_of)(const json_t *result)) {
    int width = (int)strlen("kernel");
    const char *name;
    json_t *result;
    json_object_foreach(tests, name, result) {
        char *label = label_of(result);
        width = assay_clamp((int)strlen(label), width, LONGEST_COLUMN);
        free(label);
    }
    return width;
}

static void print_cost(FILE *file, const json_t *result) {
    const json_t *roofline = json_object_get(result, "roofline");
    const json_t *errors = json_object_get(result, "errors");
    char time[QUANTITY_SIZE];
    format_time(json_number_at(json_object_get(result, "time_ns"), "median"), time);
    if (json_object_get(result, "time_ns"))
        fprintf(file, "%9s  %5.1f%%", time, 100 * json_number_at(result, "share"));
    else if (json_object_get(result, "instructions"))
        fprintf(file, "%.0f instructions", json_number_at(result, "instructions"));
    else
        fprintf(file, "%9s %s", json_text_at(result, "status"), json_text_at(result, "reason"));
    if (roofline)
        fprintf(file, "  %4.0f%% of %s", 100 * json_number_at(roofline, "share"),
                json_text_at(roofline, "bound"));
    for (size_t i = 0; i < json_array_size(errors); i++)
        fprintf(file, "\n    %s", json_text_in(errors, i));
    if (json_array_size(errors) > 0)
        fprintf(file, "\n    %s", json_text_at(result, "rerun"));
    fputc('\n', file);
}

static void print_layers(FILE *file, json_t *tests) {
    const int layers = column_width(tests, layer_label);
    const int kernels = column_width(tests, kernel_label);
    fprintf(file, "\n%-*s  %-*s  %-16s%9s  %6s  %s\n", layers, "layer", kernels, "kernel", "output",
            "time", "share", "roofline");
    const char *name;
    json_t *result;
    json_object_foreach(tests, name, result) {
        char *layer = layer_label(result);
        char *kernel = kernel_label(result);
        fprintf(file, "%-*s  %-*s  %-16s", layers, layer, kernels, kernel,
                json_text_at(result, "output"));
        print_cost(file, result);
        free(layer);
        free(kernel);
    }
}

static void print_totals(FILE *file, const json_t *network) {
    const json_t *time = json_object_get(network, "time_ns");
    const json_t *memory = json_object_get(network, "memory_bytes");
    const json_t *flags = json_object_get(network, "flags");
    fprintf(file, "\n%.0f layers, %.1f million MACs an image; (+N) counts layers fused into one\n",
            json_number_at(network, "layers"), json_number_at(network, "macs") / 1e6);
    if (time) {
        char text[4][QUANTITY_SIZE];
        format_time(json_number_at(time, "median"), text[0]);
        format_time(json_number_at(time, "low"), text[1]);
        format_time(json_number_at(time, "high"), text[2]);
        format_time(json_number_at(network, "sum_of_layers_ns"), text[3]);
        fprintf(file, "Whole pass: %s (%s to %s, over %zu passes); the layers add up to %s\n",
                text[0], text[1], text[2], json_array_size(json_object_get(network, "samples_ns")),
                text[3]);
    }
    if (json_object_get(network, "instructions"))
        fprintf(file, "Whole pass: %.0f instructions\n", json_number_at(network, "instructions"));
    fprintf(file,
            "Memory: %.2f MB of activations, of which at most %.2f are live; %.2f of weights, %.2f "
            "packed; %.2f of scratch\n",
            json_number_at(memory, "activations") / 1e6,
            json_number_at(memory, "live_activations") / 1e6,
            json_number_at(memory, "weights") / 1e6, json_number_at(memory, "packed_weights") / 1e6,
            json_number_at(memory, "scratch") / 1e6);
    for (size_t i = 0; i < json_array_size(flags); i++)
        fprintf(file, "Note: %s\n", json_text_in(flags, i));
    fputs(NO_BACKWARD_PASS "\n", file);
}

void write_layer_table(FILE *file, const json_t *document) {
    const json_t *network = json_object_get(document, "network");
    const json_t *machine = json_object_get(document, "machine");
    const char *backend = json_text_at(network, "backend");
    const json_t *device = json_object_get(json_object_get(machine, "devices"), backend);
    fprintf(file, "%s on %s (%s); threads %s, layout %s, %s weights\n",
            json_text_at(network, "name"), backend,
            device ? json_text_at(device, "name") : json_text_at(network, "cpu"),
            json_text_at(document, "Threads"), json_text_at(network, "layout"),
            json_text_at(network, "weights"));
    print_layers(file, json_object_get(document, "tests"));
    print_totals(file, network);
}
