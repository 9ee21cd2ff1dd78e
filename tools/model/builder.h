// What the readers of both formats build a graph with.
#ifndef ASSAY_MODEL_BUILDER_H
#define ASSAY_MODEL_BUILDER_H

#include "runner/files/text_map.h"
#include "tools/model/request.h"

#include <jansson.h>

enum { UNKNOWN_SIZE = -1 };

typedef struct {
    Graph *graph;
    const ModelRequest *request;
    TextMap *scope;     // the index of the newest blob of each name
    json_t *makers;     // where each name is first made, for messages
    TextMap *name_uses; // how many layers have taken each name
    char *unsupported;  // a line for each such layer
    const char *name;   // of the model's layer that is being read
    const char *origin; // and where that is
    bool is_counted;    // whether that is among the layers that compute
    int computing_count;
    double weight_count;
    int64_t model_batch, batch; // of the first input: as the model has it, and as it is run
    bool has_assumed_divisor;
} Builder;

// Begins one of the model's layers. `place` is a file, and perhaps a line.
void builder_enter(Builder *builder, const char *place, const char *name);

// Ends the program with a message about that layer.
noreturn void builder_refuse(const Builder *builder, const char *format, ...) ASSAY_PRINTF(2);

// A copy that the graph owns, with no character that could steer a terminal.
const char *builder_plain_text(Builder *builder, const char *text);

// For a first look at all layers. Those that are not supported are then refused in one message.
void builder_note_maker(Builder *builder, const char *blob_name);
void builder_note_unsupported(Builder *builder, const char *type);
void builder_refuse_unsupported(const Builder *builder);

void builder_bind(Builder *builder, const char *name, const Blob *blob);
Blob *builder_find(const Builder *builder, const char *name); // NULL if there is none
Blob *builder_demand(const Builder *builder, const char *name);

// These refuse a blob that is empty or past the limits.
void builder_check_dims(const Builder *builder, Dims dims);
void builder_append_size(const Builder *builder, Dims *dims, int64_t size);
Blob *builder_blob(Builder *builder, Dims dims, AssayLayout layout, double power);
Blob *builder_constant(Builder *builder, Dims dims, Constant constant);
Blob *builder_filled(Builder *builder, Dims dims, double value);

// The request's batch and data decide the first size, and any that is UNKNOWN_SIZE.
Blob *builder_input(Builder *builder, const char *name, Dims dims);

// For a new shape that spells out the model's own batch, where another is being run.
Dims builder_follow_batch(const Builder *builder, const Blob *src, Dims dims);

// Counts a negative axis from the end, and refuses one that is not below `count`.
int builder_axis(const Builder *builder, int64_t axis, int rank, int count);

// Adds a layer. The result lasts until the next is added.
Layer *builder_layer(Builder *builder, const char *op, const char *format, ...) ASSAY_PRINTF(3);
void layer_reads(Layer *layer, const char *tensor, Blob *blob);
Blob *layer_writes(Layer *layer, const char *tensor, Blob *blob);

// "Shape=WxHxCxN:Layout=…" for a layer that takes the blob.
const char *builder_form(Builder *builder, const Blob *blob);

// Folds normalisations into the weights before them, and activations into their layers.
void builder_fuse(Builder *builder);

#endif
