#include "benchmark/network/graph.h"

#include <assay/layout.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void *graph_own(Graph *graph, void *memory) {
    APPEND(graph->memory, graph->memory_count, memory);
    return memory;
}

const char *graph_text(Graph *graph, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = text_vformat(format, args);
    va_end(args);
    return graph_own(graph, text);
}

void graph_free(Graph *graph) {
    for (int i = 0; i < graph->memory_count; i++)
        free(graph->memory[i]);
    free(graph->memory);
    free(graph->layers);
    free(graph->blobs);
    free(graph->inputs);
    free(graph->outputs);
    *graph = (Graph){0};
}

int64_t dims_product(Dims dims, int first, int end) {
    int64_t product = 1;
    for (int i = first; i < end && i < dims.rank; i++)
        product *= dims.sizes[i];
    return product;
}

int64_t dims_count(Dims dims) {
    return dims_product(dims, 0, dims.rank);
}

bool dims_equal(Dims a, Dims b) {
    return a.rank == b.rank && memcmp(a.sizes, b.sizes, (size_t)a.rank * sizeof *a.sizes) == 0;
}

const char *dims_format(Dims dims, char text[DIMS_TEXT_SIZE]) {
    snprintf(text, DIMS_TEXT_SIZE, "a scalar");
    for (int i = 0, at = 0; i < dims.rank; i++)
        at += snprintf(text + at, (size_t)(DIMS_TEXT_SIZE - at), "%s%" PRId64, i ? "x" : "",
                       dims.sizes[i]);
    return text;
}

AssayShape blob_shape(const Blob *blob) {
    const Dims dims = blob->dims;
    return (AssayShape){(int)dims_product(dims, 3, 4), (int)dims_product(dims, 2, 3),
                        (int)dims_product(dims, 1, 2), (int)dims_product(dims, 0, 1)};
}

AssayTensor blob_tensor(const Blob *blob) {
    return assay_tensor_in(blob->layout, ASSAY_F32, blob_shape(blob));
}

float *blob_values(const Blob *blob, uint64_t seed) {
    const Constant *constant = blob->constant;
    const int64_t count = dims_count(blob->dims);
    const int64_t run = dims_product(blob->dims, 1, MAX_RANK);
    float *values = allocate((size_t)count, sizeof *values);
    AssayRandom random = {hash_text(seed, blob->name)};
    for (int64_t first = 0; first < count; first += run) {
        const double gain = constant->gains ? constant->gains[first / run] : 1;
        for (int64_t i = first; i < first + run; i++) {
            const double value =
                constant->reals
                    ? (double)constant->reals[i]
                    : constant->centre + constant->spread * assay_random_real(&random, -1, 1);
            values[i] = (float)(value * gain);
        }
    }
    return values;
}

Operand *layer_operand(const Layer *layer, const char *tensor) {
    for (int i = 0; i < layer->operand_count; i++)
        if (text_equal(layer->operands[i].tensor, tensor))
            return (Operand *)&layer->operands[i];
    return NULL;
}
