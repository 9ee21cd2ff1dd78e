#include "tools/model/builder.h"

#include "core/tensor.h"
#include "results/values.h"
#include "runner/files/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { LONGEST_NAME = 200, SHORT_ROW = 64 };
static const double MOST_WEIGHTS = 0x1p31, LEAST_EPSILON = 1e-12;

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
    builder->has_row = false;
    builder->source = builder->name = builder_plain_text(builder, name);
    builder->origin = graph_text(builder->graph, "%s: '%s'", place, builder->name);
}

void builder_refuse(const Builder *builder, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = graph_own(builder->graph, text_vformat(format, args));
    va_end(args);
    if (!builder->on_refusal)
        die("%s: %s", builder->origin, message);
    warn_user("%s is skipped: %s", builder->origin, message);
    longjmp(*builder->on_refusal, 1);
}

void builder_note_maker(Builder *builder, const char *blob_name) {
    if (!json_object_get(builder->makers, blob_name))
        json_object_set_new_nocheck(builder->makers, blob_name, json_text(builder->origin));
}

void builder_note_unsupported(Builder *builder, const char *type) {
    const char *name = builder_plain_text(builder, type);
    if (!json_object_get(builder->unsupported, name))
        json_object_set_new(builder->unsupported, name, json_array());
    json_array_append_new(json_object_get(builder->unsupported, name), json_text(builder->origin));
}

void builder_refuse_unsupported(const Builder *builder) {
    char *list = NULL;
    const char *type;
    json_t *origins;
    json_object_foreach (builder->unsupported, type, origins) {
        text_append(&list, "\n", "  %s: %zu, the first at %s", type, json_array_size(origins),
                    json_string_value(json_array_get(origins, 0)));
    }
    if (!list)
        return;
    const char *message =
        graph_text(builder->graph, "%s has layers that are not supported:\n%s",
                   builder->request->path, (char *)graph_own(builder->graph, list));
    if (!builder->request->skips_unsupported)
        die("%s", message);
    warn_user("%s", message);
}

bool builder_attempt(Builder *builder, void (*read)(void *context), void *context) {
    jmp_buf on_refusal;
    if (setjmp(on_refusal)) {
        builder->on_refusal = NULL;
        return false;
    }
    builder->on_refusal = builder->request->skips_unsupported ? &on_refusal : NULL;
    read(context);
    builder->on_refusal = NULL;
    return true;
}

double builder_norm_epsilon(Builder *builder, double given) {
    // A model holds the least itself as an F32, which is a little less.
    if (!(given >= (double)(float)LEAST_EPSILON) && !builder->has_raised_epsilon) {
        warn_user("%s: an epsilon of %g is raised to %g, the least that a norm takes; so is any "
                  "later one",
                  builder->origin, given, LEAST_EPSILON);
        builder->has_raised_epsilon = true;
    }
    return fmax(given, LEAST_EPSILON);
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

bool has_zero_size(Dims dims) {
    for (int i = 0; i < dims.rank; i++)
        if (dims.sizes[i] == 0)
            return true;
    return false;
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

static Blob *add_blob(Builder *builder, Dims dims, AssayType type, AssayLayout layout) {
    Graph *graph = builder->graph;
    Blob *blob = graph_own(graph, allocate(1, sizeof *blob));
    *blob = (Blob){
        builder->name, dims, type, layout, .owner = blob, .power = 1, .index = graph->blob_count};
    APPEND(graph->blobs, graph->blob_count, blob);
    return blob;
}

Blob *builder_blob(Builder *builder, Dims dims, AssayType type, AssayLayout layout) {
    builder_check_dims(builder, dims);
    Blob *blob = add_blob(builder, dims, type, layout);
    blob->steps = dense_steps(dims, layout);
    return blob;
}

Blob *builder_like(Builder *builder, const Blob *like, Dims dims) {
    Blob *blob = builder_blob(builder, dims, like->type, like->layout);
    blob->power = like->power;
    return blob;
}

Blob *builder_constant(Builder *builder, Dims dims, AssayType type, Constant constant) {
    Blob *blob = builder_blob(builder, dims, type, ASSAY_NCHW);
    blob->constant = graph_own(builder->graph, duplicate(&constant, sizeof constant));
    if ((builder->weight_count += (double)dims_count(dims)) > MOST_WEIGHTS)
        die("%s: the model has more than %.0f weights, the limit", builder->origin, MOST_WEIGHTS);
    return blob;
}

Blob *builder_reals(Builder *builder, Dims dims, Constant constant) {
    return builder_constant(builder, dims, builder_real_type(builder), constant);
}

Blob *builder_filled(Builder *builder, Dims dims, AssayType type, double value) {
    return builder_constant(builder, dims, type, (Constant){.centre = value});
}

Blob *builder_empty(Builder *builder, Dims dims, AssayType type) {
    static const Constant NOTHING = {0};
    Dims others = dims;
    for (int i = 0; i < dims.rank; i++)
        others.sizes[i] += dims.sizes[i] == 0;
    builder_check_dims(builder, others);
    Blob *blob = add_blob(builder, dims, type, ASSAY_NCHW);
    blob->constant = &NOTHING;
    return blob;
}

// Sizes and places may need all of 64 bits, and F16's constants are rounded only when they are
// used.
Blob *builder_table(Builder *builder, Dims dims, AssayType type) {
    const AssayType held = type == ASSAY_S32 ? ASSAY_F64 : type == ASSAY_F16 ? ASSAY_F32 : type;
    Blob *table = builder_constant(builder, dims, type, (Constant){.type = held});
    ((Constant *)table->constant)->elements = graph_own(
        builder->graph, allocate((size_t)dims_count(dims), (size_t)assay_types[held].size));
    return table;
}

void builder_set(const Blob *table, int64_t index, double value) {
    const Constant *constant = table->constant;
    if (assay_types[table->type].size == 1)
        ((uint8_t *)constant->elements)[index] = fabs(value) < 0x1p62 ? (uint8_t)(int64_t)value : 0;
    else
        assay_store(constant->type, (void *)constant->elements, index,
                    blob_is_real(table) ? value : trunc(value));
}

Blob *builder_counting(Builder *builder, int64_t count) {
    Blob *table = builder_table(builder, (Dims){1, {count}}, ASSAY_S32);
    for (int64_t i = 0; i < count; i++)
        builder_set(table, i, (double)i);
    return table;
}

const Constant *builder_values(Builder *builder, const Blob *blob) {
    Blob *owner = blob->owner;
    const Constant *constant = owner->constant;
    if (!constant->gains && (constant->elements || constant->spread == 0))
        return constant;
    const AssayType type = blob_is_real(owner) ? ASSAY_F32 : owner->type;
    const Constant drawn = {
        graph_own(builder->graph, constant_convert(constant, owner, type, builder->request->seed)),
        type};
    return graph_own(builder->graph, duplicate(&drawn, sizeof drawn));
}

Blob *builder_settled(Builder *builder, const Blob *constant) {
    return builder_constant(builder, constant->dims, constant->type,
                            *builder_values(builder, constant));
}

int builder_axis(const Builder *builder, int64_t axis, int rank, int count) {
    if (axis < -rank || axis >= count)
        builder_refuse(builder, "a blob of %d dimensions has no axis %" PRId64, rank, axis);
    return (int)(axis < 0 ? axis + rank : axis);
}

Layer *builder_layer(Builder *builder, const char *op, AssayType type, const char *format, ...) {
    Graph *graph = builder->graph;
    if (graph->layer_count == MAX_ROWS)
        die("%s: the model needs more than %d rows, the limit", builder->origin, MAX_ROWS);
    va_list args;
    va_start(args, format);
    const char *params = graph_own(graph, text_vformat(format, args));
    va_end(args);
    const Layer layer = {builder->name,
                         builder->origin,
                         op,
                         params,
                         .type = type,
                         .is_models = !builder->has_row,
                         .is_backward = builder->is_backward,
                         .source = builder->source};
    builder->has_row = true;
    APPEND(graph->layers, graph->layer_count, layer);
    return &graph->layers[graph->layer_count - 1];
}

void layer_multiplies(Layer *layer, Product product) {
    layer->product = product;
    layer->macs =
        (double)product.m * (double)product.n * (double)product.k * (double)product.batches;
}

void layer_reads(Layer *layer, const char *tensor, Blob *blob) {
    if (blob)
        layer->operands[layer->operand_count++] = (Operand){tensor, blob};
}

Blob *layer_writes(Layer *layer, const char *tensor, Blob *blob) {
    layer->operands[layer->operand_count++] = (Operand){tensor, blob, .is_output = true};
    return blob;
}

void layer_keeps_steps(Layer *layer) {
    Operand *operand = &layer->operands[layer->operand_count - 1];
    const int64_t *steps = operand->blob->steps.along;
    operand->is_window = true;
    operand->offset = operand->blob->offset;
    operand->stride = steps[2];
    operand->plane_stride = steps[1];
    operand->batch_stride = steps[0];
}

const char *builder_form(Builder *builder, const Blob *blob) {
    const AssayShape shape = blob_shape(blob);
    return graph_text(builder->graph, "Shape=%dx%dx%dx%d:Layout=%s", shape.width, shape.height,
                      shape.channels, shape.batches, blob->layout == ASSAY_NHWC ? "NHWC" : "NCHW");
}

const char *builder_rows(Builder *builder, const Blob *blob) {
    const int64_t count = dims_count(blob->dims);
    int64_t width = 1;
    for (int place = 0; place < blob->dims.rank && width < SHORT_ROW; place++)
        width *= blob->dims.sizes[stored_axis(blob->dims.rank, blob->layout, place)];
    return graph_text(builder->graph, "Shape=%" PRId64 "x%" PRId64, width, count / width);
}
