#include "tools/model/builder.h"

#include "core/tensor.h"
#include "results/values.h"
#include "runner/files/json.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LONGEST_NAME = 200 };
static const double MOST_WEIGHTS = 0x1p31;

const char *builder_plain_text(Builder *builder, const char *text) {
    char *cut = text_format("%.*s", LONGEST_NAME, text);
    char *copy = graph_own(builder->graph, utf8_copy(cut));
    free(cut);
    for (char *at = copy; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7F')
            *at = '?';
    return copy;
}

void builder_enter(Builder *builder, const char *place, const char *name) {
    builder->is_counted = false;
    builder->name = builder_plain_text(builder, name);
    builder->origin = graph_text(builder->graph, "%s: '%s'", place, builder->name);
}

void builder_refuse(const Builder *builder, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = text_vformat(format, args);
    va_end(args);
    die("%s: %s", builder->origin, message);
}

void builder_note_maker(Builder *builder, const char *blob_name) {
    if (!json_object_get(builder->makers, blob_name))
        json_object_set_new_nocheck(builder->makers, blob_name, json_text(builder->origin));
}

void builder_note_unsupported(Builder *builder, const char *type) {
    text_append(&builder->unsupported, "\n", "  %s is of type %s", builder->origin,
                builder_plain_text(builder, type));
}

void builder_refuse_unsupported(const Builder *builder) {
    if (builder->unsupported)
        die("%s has layers that are not supported:\n%s", builder->request->path,
            builder->unsupported);
}

void builder_bind(Builder *builder, const char *name, const Blob *blob) {
    text_map_set(builder->scope, name, blob->index);
}

Blob *builder_find(const Builder *builder, const char *name) {
    return text_map_has(builder->scope, name)
               ? builder->graph->blobs[text_map_get(builder->scope, name)]
               : NULL;
}

Blob *builder_demand(const Builder *builder, const char *name) {
    Blob *blob = builder_find(builder, name);
    if (!blob && json_object_get(builder->makers, name))
        builder_refuse(builder,
                       "its input '%s' is not made until %s, so the layers form a cycle or are out "
                       "of order",
                       name, json_text_at(builder->makers, name));
    if (!blob)
        builder_refuse(builder, "nothing makes its input '%s'", name);
    return blob;
}

void builder_check_dims(const Builder *builder, Dims dims) {
    char text[DIMS_TEXT_SIZE];
    double count = 1;
    for (int i = 0; i < dims.rank; i++) {
        if (dims.sizes[i] < 1)
            builder_refuse(builder, "a blob of %s would be empty", dims_format(dims, text));
        count *= (double)dims.sizes[i];
    }
    if (count > MAX_ELEMENTS)
        builder_refuse(builder, "a blob of %s would have %.3g elements, and the limit is %d",
                       dims_format(dims, text), count, MAX_ELEMENTS);
}

void builder_append_size(const Builder *builder, Dims *dims, int64_t size) {
    if (dims->rank == MAX_RANK)
        builder_refuse(builder, "a blob may have at most %d dimensions", MAX_RANK);
    dims->sizes[dims->rank++] = size;
}

Blob *builder_blob(Builder *builder, Dims dims, AssayLayout layout, double power) {
    builder_check_dims(builder, dims);
    Graph *graph = builder->graph;
    Blob *blob = graph_own(graph, allocate(1, sizeof *blob));
    *blob = (Blob){builder->name, dims, layout, blob, .power = power, .index = graph->blob_count};
    APPEND(graph->blobs, graph->blob_count, blob);
    return blob;
}

Blob *builder_constant(Builder *builder, Dims dims, Constant constant) {
    Blob *blob = builder_blob(builder, dims, ASSAY_NCHW, 1);
    blob->constant = graph_own(builder->graph, duplicate(&constant, sizeof constant));
    if ((builder->weight_count += (double)dims_count(dims)) > MOST_WEIGHTS)
        builder_refuse(builder, "the model has more than %.0f weights, the limit", MOST_WEIGHTS);
    return blob;
}

Blob *builder_filled(Builder *builder, Dims dims, double value) {
    return builder_constant(builder, dims, (Constant){.centre = value});
}

static Dims fit_to_data(const Builder *builder, Dims declared, AssayShape data) {
    const int64_t given[MAX_RANK] = {data.batches, data.channels, data.height, data.width};
    Dims dims = declared;
    bool fits = true;
    for (int i = 0; i < dims.rank; i++) {
        dims.sizes[i] = given[MAX_RANK - dims.rank + i];
        const bool is_free = declared.sizes[i] == UNKNOWN_SIZE || (!i && !builder->request->batch);
        fits &= is_free || dims.sizes[i] == declared.sizes[i];
    }
    char text[2][DIMS_TEXT_SIZE];
    if (!fits || (size_t)dims_count(dims) != assay_elements(data))
        builder_refuse(builder, "it is %s, and the input that was given is %s",
                       dims_format(declared, text[0]),
                       dims_format((Dims){4, {given[0], given[1], given[2], given[3]}}, text[1]));
    return dims;
}

Blob *builder_input(Builder *builder, const char *name, Dims dims) {
    const ModelRequest *request = builder->request;
    Graph *graph = builder->graph;
    const bool is_first = graph->input_count == 0;
    if (is_first)
        builder->model_batch = dims.sizes[0];
    if (is_first ? request->batch
                 : dims.sizes[0] == builder->model_batch || dims.sizes[0] == UNKNOWN_SIZE)
        dims.sizes[0] = is_first ? request->batch : builder->batch;
    if (is_first && request->data.width)
        dims = fit_to_data(builder, dims, request->data);
    if (dims.sizes[0] == UNKNOWN_SIZE)
        dims.sizes[0] = 1;
    if (is_first)
        builder->batch = dims.sizes[0];
    for (int i = 0; i < dims.rank; i++)
        if (dims.sizes[i] == UNKNOWN_SIZE)
            builder_refuse(builder, "the model leaves its dimension %d open; give --input-shape",
                           i);
    Blob *blob = builder_blob(builder, dims, ASSAY_NCHW, 1);
    blob->name = builder_plain_text(builder, name);
    APPEND(graph->inputs, graph->input_count, blob);
    return blob;
}

Dims builder_follow_batch(const Builder *builder, const Blob *src, Dims dims) {
    if (!src->constant && src->dims.sizes[0] == builder->batch && builder->model_batch > 0 &&
        dims.sizes[0] == builder->model_batch)
        dims.sizes[0] = builder->batch;
    return dims;
}

int builder_axis(const Builder *builder, int64_t axis, int rank, int count) {
    if (axis < -rank || axis >= count)
        builder_refuse(builder, "a blob of %d dimensions has no axis %" PRId64, rank, axis);
    return (int)(axis < 0 ? axis + rank : axis);
}

static const char *unique_name(Builder *builder, const char *name) {
    for (;;) {
        const int64_t uses = text_map_count(builder->name_uses, name);
        if (uses == 1)
            return name;
        name = graph_text(builder->graph, "%s #%d", name, (int)uses);
    }
}

Layer *builder_layer(Builder *builder, const char *op, const char *format, ...) {
    Graph *graph = builder->graph;
    // One layer of the model may take several rows, as a concatenation takes a copy of each part.
    builder->computing_count += !builder->is_counted;
    builder->is_counted = true;
    if (builder->computing_count > MAX_LAYERS)
        builder_refuse(builder, "the model has more than %d layers, the limit", MAX_LAYERS);
    if (graph->layer_count == MAX_ROWS)
        builder_refuse(builder, "the model needs more than %d rows, the limit", MAX_ROWS);
    va_list args;
    va_start(args, format);
    const char *params = graph_own(graph, text_vformat(format, args));
    va_end(args);
    const Layer layer = {unique_name(builder, builder->name), builder->origin, op, params};
    APPEND(graph->layers, graph->layer_count, layer);
    return &graph->layers[graph->layer_count - 1];
}

void layer_reads(Layer *layer, const char *tensor, Blob *blob) {
    if (blob)
        layer->operands[layer->operand_count++] = (Operand){tensor, blob};
}

Blob *layer_writes(Layer *layer, const char *tensor, Blob *blob) {
    layer->operands[layer->operand_count++] = (Operand){tensor, blob, .is_output = true};
    return blob;
}

const char *builder_form(Builder *builder, const Blob *blob) {
    const AssayShape shape = blob_shape(blob);
    return graph_text(builder->graph, "Shape=%dx%dx%dx%d:Layout=%s", shape.width, shape.height,
                      shape.channels, shape.batches, blob->layout == ASSAY_NHWC ? "NHWC" : "NCHW");
}
