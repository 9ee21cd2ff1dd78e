// Lets one layer do the work of the next, as inference libraries do.
#include "tools/model/builder.h"

#include <math.h>
#include <stdlib.h>

// gain * x + shift, for each channel.
typedef struct {
    double *gains, *shifts;
} Affine;

static float *values_of(Builder *builder, const Layer *layer, const char *tensor) {
    const Blob *blob = layer_operand(layer, tensor)->blob;
    return graph_own(builder->graph, blob_values(blob, builder->request->seed));
}

static Affine affine_of(Builder *builder, const Layer *normalisation, int channels) {
    const float *mean = values_of(builder, normalisation, "mean");
    const float *variance = values_of(builder, normalisation, "var");
    const float *gamma = values_of(builder, normalisation, "gamma");
    const float *beta = values_of(builder, normalisation, "beta");
    double *gains = graph_own(builder->graph, allocate(2 * (size_t)channels, sizeof *gains));
    const Affine affine = {gains, gains + channels};
    for (int i = 0; i < channels; i++) {
        affine.gains[i] = (double)gamma[i] / sqrt((double)variance[i] + normalisation->epsilon);
        affine.shifts[i] = (double)beta[i] - (double)mean[i] * affine.gains[i];
    }
    return affine;
}

// Other layers may share the old constant, so the operand gets a new one.
static void replace_constant(Builder *builder, Operand *operand, Constant constant) {
    Blob *blob = builder_blob(builder, operand->blob->dims, ASSAY_NCHW, 1);
    blob->name = operand->blob->name;
    blob->constant = graph_own(builder->graph, duplicate(&constant, sizeof constant));
    operand->blob = blob;
}

static bool fold_normalisation(Builder *builder, Layer *layer, const Layer *normalisation) {
    const bool has_weights =
        find_word("ConvolutionLayer DepthwiseConvolutionLayer FullyConnectedLayer", layer->op) >= 0;
    if (!text_equal(normalisation->op, "BatchNormalizationLayer") ||
        !(has_weights || text_equal(layer->op, normalisation->op)))
        return false;
    const int channels = blob_shape(layer_operand(layer, "dst")->blob).channels;
    const Affine affine = affine_of(builder, normalisation, channels);
    const char *shift_name = has_weights ? "bias" : "beta";
    if (!layer_operand(layer, shift_name))
        layer_reads(layer, shift_name, builder_filled(builder, (Dims){1, {channels}}, 0));
    Operand *scaled = layer_operand(layer, has_weights ? "weights" : "gamma");
    Constant constant = *scaled->blob->constant;
    float *shifts = values_of(builder, layer, shift_name);
    for (int i = 0; i < channels; i++) {
        shifts[i] = (float)((double)shifts[i] * affine.gains[i] + affine.shifts[i]);
        affine.gains[i] *= constant.gains ? constant.gains[i] : 1;
    }
    constant.gains = affine.gains;
    replace_constant(builder, scaled, constant);
    replace_constant(builder, layer_operand(layer, shift_name), (Constant){shifts});
    return true;
}

static bool fold_activation(Builder *builder, Layer *layer, const Layer *activation) {
    if (!activation->as_activation)
        return false;
    layer->params = graph_text(builder->graph, "%s:%s", layer->params, activation->as_activation);
    layer->takes_activation = false;
    return true;
}

// The layer whose whole output only `layer` reads, if that can still take on more work.
static Layer *sole_source(const Graph *graph, const Layer *layer, int earlier, const int *readers) {
    const Operand *src = layer_operand(layer, "src");
    if (!src || readers[src->blob->owner->index] != 1)
        return NULL;
    for (Layer *source = graph->layers; source < graph->layers + earlier; source++)
        if (source->takes_activation && layer_operand(source, "dst")->blob == src->blob)
            return source;
    return NULL;
}

void builder_fuse(Builder *builder) {
    Graph *graph = builder->graph;
    int *readers = graph_own(graph, allocate((size_t)graph->blob_count, sizeof *readers));
    for (const Layer *layer = graph->layers; layer < graph->layers + graph->layer_count; layer++)
        for (int i = 0; i < layer->operand_count; i++)
            readers[layer->operands[i].blob->owner->index] += !layer->operands[i].is_output;
    for (int i = 0; i < graph->output_count; i++)
        readers[graph->outputs[i]->owner->index]++;
    int kept = 0;
    for (int i = 0; i < graph->layer_count; i++) {
        const Layer layer = graph->layers[i];
        Layer *source = sole_source(graph, &layer, kept, readers);
        if (source && (fold_activation(builder, source, &layer) ||
                       fold_normalisation(builder, source, &layer))) {
            layer_operand(source, "dst")->blob = layer_operand(&layer, "dst")->blob;
            source->fused =
                source->fused ? graph_text(graph, "%s\n%s", source->fused, layer.name) : layer.name;
        } else {
            graph->layers[kept++] = layer;
        }
    }
    graph->layer_count = kept;
}
