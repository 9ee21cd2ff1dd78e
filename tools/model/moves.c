#include "tools/model/moves.h"

#include "reference/depth_concatenate_layer.h"
#include "reference/split_layer.h"

#include <assay/layout.h>

#include <inttypes.h>
#include <stdlib.h>

Blob *move_view(Builder *builder, const Blob *src, Dims dims, AssayLayout layout) {
    Blob *view = builder_blob(builder, dims, layout, src->power);
    view->owner = src->owner;
    view->constant = src->constant;
    if (src->constant)
        view->name = src->name; // which its seeded values depend on
    return view;
}

static Blob *transpose_planes(Builder *builder, Blob *src, AssayShape shape, Blob *dst) {
    Layer *layer = builder_layer(builder, "Transpose", "Shape=%dx%dx%d:DataType=F32", shape.width,
                                 shape.height, shape.channels);
    layer_reads(layer, "src", src);
    return layer_writes(layer, "dst", dst);
}

Blob *move_to_layout(Builder *builder, Blob *src, AssayLayout layout) {
    const AssayShape shape = blob_shape(src);
    const int pixels = shape.width * shape.height;
    if (src->layout == layout)
        return src;
    if (pixels == 1 || shape.channels == 1)
        return move_view(builder, src, src->dims, layout);
    if (!src->turned) {
        const char *name = builder->name;
        const bool is_counted = builder->is_counted;
        builder->is_counted = true; // the model did not ask for this layer
        const bool to_last = layout == ASSAY_NHWC;
        builder->name =
            graph_text(builder->graph, "%s to %s", src->name, to_last ? "NHWC" : "NCHW");
        const AssayShape planes = {to_last ? pixels : shape.channels,
                                   to_last ? shape.channels : pixels, shape.batches};
        src->turned = transpose_planes(builder, src, planes,
                                       builder_blob(builder, src->dims, layout, src->power));
        src->turned->turned = src;
        builder->name = name;
        builder->is_counted = is_counted;
    }
    return src->turned;
}

Blob *move_reshape(Builder *builder, Blob *src, Dims dims) {
    Dims known = dims;
    int open = -1;
    for (int i = 0; i < dims.rank && open < 0; i++)
        if (dims.sizes[i] == UNKNOWN_SIZE)
            known.sizes[open = i] = 1;
    builder_check_dims(builder, known);
    if (open >= 0)
        known.sizes[open] = dims_count(src->dims) / dims_count(known);
    char text[2][DIMS_TEXT_SIZE];
    if (dims_count(known) != dims_count(src->dims))
        builder_refuse(builder, "%s cannot be reshaped to %s", dims_format(src->dims, text[0]),
                       dims_format(dims, text[1]));
    if (dims_equal(known, src->dims))
        return src;
    return move_view(builder, move_to_layout(builder, src, ASSAY_NCHW), known, ASSAY_NCHW);
}

Blob *move_to_matrix(Builder *builder, Blob *src, int axis) {
    return move_reshape(builder, src, (Dims){2, {dims_product(src->dims, 0, axis), UNKNOWN_SIZE}});
}

Blob *move_transpose(Builder *builder, Blob *src) {
    const int64_t rows = src->dims.sizes[0];
    const int64_t columns = src->dims.sizes[1];
    const Dims dims = {2, {columns, rows}};
    if (!src->constant)
        return transpose_planes(builder, src, (AssayShape){(int)columns, (int)rows, 1},
                                builder_blob(builder, dims, ASSAY_NCHW, src->power));
    const float *from = src->constant->reals;
    if (!from)
        return move_view(builder, src, dims, ASSAY_NCHW);
    float *to = graph_own(builder->graph, allocate((size_t)(rows * columns), sizeof *to));
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < columns; column++)
            to[column * rows + row] = from[row * columns + column];
    return builder_constant(builder, dims, (Constant){to});
}

// Copies all of one blob, to or from a window on the other.
static void copy_window(Builder *builder, Blob *src, Blob *dst, bool into_window, Dims corner) {
    const AssayTensor whole = blob_tensor(into_window ? src : dst);
    const AssayShape shape = whole.shape;
    Layer *layer = builder_layer(builder, "Copy", "Shape=%dx%dx%dx%d:DataType=F32", shape.width,
                                 shape.height, shape.channels, shape.batches);
    layer_reads(layer, "src", src);
    layer_writes(layer, "dst", dst);
    Operand *window = layer_operand(layer, into_window ? "dst" : "src");
    const int64_t *at = corner.sizes;
    window->is_window = true;
    window->corner =
        assay_stored_point(&whole, (AssayPoint){(int)at[3], (int)at[2], (int)at[1], (int)at[0]});
}

Blob *move_crop(Builder *builder, Blob *src, Dims corner, Dims dims) {
    for (int i = 0; i < dims.rank; i++)
        if (corner.sizes[i] < 0 || dims.sizes[i] > src->dims.sizes[i] - corner.sizes[i])
            builder_refuse(builder,
                           "axis %d has %" PRId64 " elements, so it cannot give %" PRId64
                           " from %" PRId64 " on",
                           i, src->dims.sizes[i], dims.sizes[i], corner.sizes[i]);
    Blob *dst = builder_blob(builder, dims, src->layout, src->power);
    copy_window(builder, src, dst, false, corner);
    return dst;
}

static Blob *joined_blob(Builder *builder, Blob *const *parts, int count, int axis) {
    Dims dims = parts[0]->dims;
    int64_t length = 0;
    double energy = 0;
    for (int i = 0; i < count; i++) {
        dims.sizes[axis] = parts[i]->dims.sizes[axis];
        char text[2][DIMS_TEXT_SIZE];
        if (!dims_equal(dims, parts[i]->dims))
            builder_refuse(builder, "%s and %s cannot be joined along axis %d",
                           dims_format(parts[0]->dims, text[0]),
                           dims_format(parts[i]->dims, text[1]), axis);
        length += dims.sizes[axis];
        energy += parts[i]->power * (double)dims.sizes[axis];
    }
    dims.sizes[axis] = length;
    return builder_blob(builder, dims, parts[0]->layout, energy / (double)length);
}

Blob *move_concatenate(Builder *builder, Blob **parts, int count, int axis) {
    static const char *const TENSORS[MAX_JOINED] = {"src", "src1", "src2", "src3"};
    Blob *dst = joined_blob(builder, parts, count, axis);
    for (int i = 0; i < count; i++)
        parts[i] = move_to_layout(builder, parts[i], dst->layout);
    if (axis != 1 || count > MAX_JOINED) {
        Dims corner = {0};
        for (int i = 0; i < count; corner.sizes[axis] += parts[i++]->dims.sizes[axis])
            copy_window(builder, parts[i], dst, true, corner);
        return dst;
    }
    Layer *layer = builder_layer(builder, "DepthConcatenateLayer", "Inputs=%d:%s", count,
                                 builder_form(builder, parts[0]));
    for (int i = 0; i < count; i++) {
        const AssayShape shape = blob_shape(parts[i]);
        if (i > 0)
            layer->params = graph_text(builder->graph, "%s:Shape%d=%dx%dx%dx%d", layer->params, i,
                                       shape.width, shape.height, shape.channels, shape.batches);
        layer_reads(layer, TENSORS[i], parts[i]);
    }
    return layer_writes(layer, "dst", dst);
}

static void split_channels(Builder *builder, Blob *src, Blob **parts, int count) {
    static const char *const TENSORS[MAX_PARTS] = {"dst", "dst1", "dst2", "dst3"};
    Layer *layer =
        builder_layer(builder, "SplitLayer", "%s:Outputs=%d", builder_form(builder, src), count);
    layer_reads(layer, "src", src);
    for (int i = 0, cut = 0; i < count; cut += blob_shape(parts[i++]).channels) {
        if (i > 0)
            layer->params = graph_text(builder->graph, "%s:Cut%d=%d", layer->params, i, cut);
        layer_writes(layer, TENSORS[i], parts[i]);
    }
}

void move_split(Builder *builder, Blob *src, int axis, const int64_t *sizes, int count,
                Blob **parts) {
    const int64_t length = src->dims.sizes[axis];
    int64_t total = 0;
    for (int i = 0; i < count; i++) {
        Dims dims = src->dims;
        dims.sizes[axis] = sizes ? sizes[i] : length / count;
        parts[i] = builder_blob(builder, dims, src->layout, src->power);
        total += dims.sizes[axis];
    }
    if (total != length)
        builder_refuse(builder, "its parts take %" PRId64 " of the %" PRId64 " elements on axis %d",
                       total, length, axis);
    if (axis == 1 && count <= MAX_PARTS) {
        split_channels(builder, src, parts, count);
        return;
    }
    Dims corner = {0};
    for (int i = 0; i < count; corner.sizes[axis] += parts[i++]->dims.sizes[axis])
        copy_window(builder, src, parts[i], false, corner);
}

void move_to_output(Builder *builder, const char *name, Blob *blob) {
    builder_enter(builder, builder->request->path, name);
    if (blob->constant)
        builder_refuse(builder, "this output does not depend on the input");
    Blob *plain = move_to_layout(builder, blob, ASSAY_NCHW);
    Blob *named = move_view(builder, plain, plain->dims, ASSAY_NCHW);
    APPEND(builder->graph->outputs, builder->graph->output_count, named);
}
