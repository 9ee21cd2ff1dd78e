// The ONNX operators that move elements, and those with which exporters work out shapes.
#include "tools/model/moves.h"
#include "tools/model/onnx.h"

enum { MOST_WHOLES = 4096 };

static int rank_of(const OnnxNode *node) {
    return onnx_input(node, 0)->dims.rank;
}

static int axis_in(const OnnxNode *node, int64_t axis, int rank) {
    return builder_axis(node->builder, axis, rank, rank);
}

// Makes the node's output a constant, and returns its integers to be filled in.
static int64_t *output_wholes(OnnxNode *node, Dims dims) {
    builder_check_dims(node->builder, dims);
    if (dims_count(dims) > MOST_WHOLES)
        builder_refuse(node->builder, "it makes more than %d integers, the limit", MOST_WHOLES);
    int64_t *wholes =
        graph_own(node->builder->graph, allocate((size_t)dims_count(dims), sizeof *wholes));
    node->outputs[0] = builder_constant(node->builder, dims, (Constant){.wholes = wholes});
    return wholes;
}

static Wholes input_list(const OnnxNode *node, int index) {
    const Blob *blob = onnx_input(node, index);
    if (!blob_is_whole(blob) || blob->dims.rank > 1)
        builder_refuse(node->builder, "%s is supported only on a constant list of integers",
                       node->proto->type);
    return (Wholes){blob->constant->wholes, (int)dims_count(blob->dims)};
}

static Dims dims_from(const OnnxNode *node, Wholes sizes) {
    Dims dims = {0};
    for (int i = 0; i < sizes.count; i++)
        builder_append_size(node->builder, &dims, sizes.items[i]);
    return dims;
}

static void read_constant(OnnxNode *node) {
    Builder *builder = node->builder;
    const Onnx__Attribute *value = onnx_attribute(node, "value");
    const Onnx__Attribute *reals = onnx_attribute(node, "value_floats");
    const Wholes list = onnx_wholes(node, "value_ints", 0);
    if (value && value->tensor)
        node->outputs[0] = onnx_constant(builder, value->tensor);
    else if (list.count > 0)
        node->outputs[0] =
            builder_constant(builder, (Dims){1, {list.count}}, (Constant){.wholes = list.items});
    else if (reals)
        node->outputs[0] = builder_constant(builder, (Dims){1, {(int64_t)reals->n_reals}},
                                            (Constant){reals->reals});
    else if (onnx_attribute(node, "value_int"))
        *output_wholes(node, (Dims){0}) = onnx_whole(node, "value_int", 0);
    else if (onnx_attribute(node, "value_float"))
        node->outputs[0] = builder_filled(builder, (Dims){0}, onnx_real(node, "value_float", 0, 0));
}

static void read_constant_of_shape(OnnxNode *node) {
    const Dims dims = dims_from(node, input_list(node, 0));
    const Onnx__Attribute *value = onnx_attribute(node, "value");
    const Blob *one = value && value->tensor ? onnx_constant(node->builder, value->tensor) : NULL;
    if (!one || !blob_is_whole(one)) {
        node->outputs[0] =
            builder_filled(node->builder, dims, one ? (double)one->constant->reals[0] : 0);
        return;
    }
    int64_t *wholes = output_wholes(node, dims);
    for (int64_t i = 0; i < dims_count(dims); i++)
        wholes[i] = one->constant->wholes[0];
}

static void read_identity(OnnxNode *node) {
    node->outputs[0] = onnx_input(node, 0);
}

static void read_dropout(OnnxNode *node) {
    const Wholes training = onnx_wholes(node, "training_mode", 2);
    if (training.count > 0 && training.items[0])
        builder_refuse(node->builder, "only inference is supported");
    onnx_attribute(node, "ratio");
    onnx_attribute(node, "seed");
    onnx_attribute(node, "is_test");
    read_identity(node);
}

static void read_cast(OnnxNode *node) {
    const int64_t type = onnx_whole(node, "to", 0);
    onnx_attribute(node, "saturate"); // of 8-bit reals
    if (blob_is_whole(onnx_input(node, 0)) ? type != ONNX_INT32 && type != ONNX_INT64
                                           : type != ONNX_FLOAT)
        builder_refuse(node->builder,
                       "Cast is supported only between integers, and from F32 to F32");
    read_identity(node);
}

// ONNX counts a negative place from the end, and then clips it.
static int64_t clip_place(int64_t place, int64_t length) {
    place = place < 0 ? place + length : place;
    return place < 0 ? 0 : place > length ? length : place;
}

static void read_shape(OnnxNode *node) {
    const Dims dims = onnx_input(node, 0)->dims;
    const int64_t start = clip_place(onnx_whole(node, "start", 0), dims.rank);
    const int64_t count = clip_place(onnx_whole(node, "end", dims.rank), dims.rank) - start;
    int64_t *sizes = output_wholes(node, (Dims){1, {count}});
    memcpy(sizes, dims.sizes + start, (size_t)count * sizeof *sizes);
}

static void read_gather(OnnxNode *node) {
    const Wholes list = input_list(node, 0);
    const Wholes places = input_list(node, 1);
    axis_in(node, onnx_whole(node, "axis", 0), 1);
    int64_t *picked = output_wholes(node, onnx_input(node, 1)->dims);
    for (int i = 0; i < places.count; i++)
        picked[i] = list.items[axis_in(node, places.items[i], list.count)];
}

void onnx_whole_arithmetic(OnnxNode *node) {
    const Wholes a = input_list(node, 0);
    const Wholes b = input_list(node, 1);
    const int operation = find_word("Add Sub Mul Div", node->proto->type);
    if (operation < 0 || (a.count != b.count && assay_min(a.count, b.count) > 1))
        builder_refuse(node->builder, "these integers cannot be combined");
    const bool is_second_wider = b.count > a.count || rank_of(node) == 0;
    int64_t *results = output_wholes(node, onnx_input(node, is_second_wider)->dims);
    for (int i = 0; i < assay_max(a.count, b.count); i++) {
        const int64_t x = onnx_narrow(node, a.items[i % a.count]);
        const int64_t y = onnx_narrow(node, b.items[i % b.count]);
        results[i] = (int64_t[]){x + y, x - y, x * y, y ? x / y : 0}[operation];
    }
}

static void read_reshape(OnnxNode *node) {
    Blob *src = onnx_input(node, 0);
    Dims dims =
        builder_follow_batch(node->builder, src, dims_from(node, onnx_wholes(node, "shape", 1)));
    const bool zero_keeps = !onnx_whole(node, "allowzero", 0);
    for (int i = 0; i < dims.rank && i < src->dims.rank; i++)
        if (dims.sizes[i] == 0 && zero_keeps)
            dims.sizes[i] = src->dims.sizes[i];
    node->outputs[0] = move_reshape(node->builder, src, dims);
}

static void read_flatten(OnnxNode *node) {
    const int axis =
        builder_axis(node->builder, onnx_whole(node, "axis", 1), rank_of(node), rank_of(node) + 1);
    node->outputs[0] = move_to_matrix(node->builder, onnx_input(node, 0), axis);
}

static unsigned axes_mask(const OnnxNode *node, Wholes axes, int rank) {
    unsigned mask = 0;
    for (int i = 0; i < axes.count; i++)
        mask |= 1U << axis_in(node, axes.items[i], rank);
    return mask;
}

static void read_squeeze(OnnxNode *node) {
    Blob *src = onnx_input(node, 0);
    const unsigned mask = axes_mask(node, onnx_wholes(node, "axes", 1), rank_of(node));
    Dims dims = {0};
    for (int i = 0; i < rank_of(node); i++)
        if (mask ? !(mask >> i & 1) : src->dims.sizes[i] > 1)
            dims.sizes[dims.rank++] = src->dims.sizes[i];
    node->outputs[0] = move_reshape(node->builder, src, dims);
}

static void read_unsqueeze(OnnxNode *node) {
    Blob *src = onnx_input(node, 0);
    const Wholes axes = onnx_wholes(node, "axes", 1);
    Dims dims = src->dims;
    for (int i = 0; i < axes.count; i++)
        builder_append_size(node->builder, &dims, 1);
    const unsigned mask = axes_mask(node, axes, dims.rank);
    for (int i = 0, next = 0; i < dims.rank; i++)
        dims.sizes[i] = mask >> i & 1 ? 1 : src->dims.sizes[next++];
    node->outputs[0] = move_reshape(node->builder, src, dims);
}

static void read_transpose(OnnxNode *node) {
    Builder *builder = node->builder;
    Blob *src = onnx_reals(node, 0);
    const Dims order = dims_from(node, onnx_wholes(node, "perm", 0));
    const int64_t *sizes = src->dims.sizes;
    const bool is_image = src->dims.rank == MAX_RANK && !src->constant;
    if (src->dims.rank == 2 && (order.rank == 0 || dims_equal(order, (Dims){2, {1, 0}})))
        node->outputs[0] = move_transpose(builder, src);
    else if (is_image && dims_equal(order, (Dims){4, {0, 2, 3, 1}}))
        node->outputs[0] =
            move_view(builder, move_to_layout(builder, src, ASSAY_NHWC),
                      (Dims){4, {sizes[0], sizes[2], sizes[3], sizes[1]}}, ASSAY_NCHW);
    else if (is_image && dims_equal(order, (Dims){4, {0, 3, 1, 2}}))
        node->outputs[0] =
            move_view(builder, move_to_layout(builder, src, ASSAY_NCHW),
                      (Dims){4, {sizes[0], sizes[3], sizes[1], sizes[2]}}, ASSAY_NHWC);
    else
        builder_refuse(builder,
                       "Transpose is supported only on a matrix, and between NCHW and NHWC");
}

static void read_concat(OnnxNode *node) {
    const int axis = axis_in(node, onnx_whole(node, "axis", 1), rank_of(node));
    if (!blob_is_whole(onnx_input(node, 0))) {
        for (int i = 0; i < node->input_count; i++)
            onnx_reals(node, i);
        node->outputs[0] = move_concatenate(node->builder, node->inputs, node->input_count, axis);
        return;
    }
    Dims dims = {1};
    for (int i = 0; i < node->input_count; i++)
        dims.sizes[0] += input_list(node, i).count;
    int64_t *end = output_wholes(node, dims);
    for (int i = 0; i < node->input_count; i++)
        end = mempcpy(end, input_list(node, i).items,
                      (size_t)input_list(node, i).count * sizeof *end);
}

static void read_split(OnnxNode *node) {
    Blob *src = onnx_reals(node, 0);
    const int axis = axis_in(node, onnx_whole(node, "axis", 0), rank_of(node));
    const int count = node->output_count;
    const Wholes given = onnx_wholes(node, "split", 1);
    if (onnx_whole(node, "num_outputs", count) != count || (given.count && given.count != count))
        builder_refuse(node->builder, "it needs a size for each output, or none");
    // Of equal parts, the last may be smaller.
    const int length = (int)src->dims.sizes[axis];
    const int part = assay_ceil_div(length, count);
    int64_t sizes[MAX_LAYERS];
    for (int i = 0; i < count; i++)
        sizes[i] = given.count ? given.items[i] : assay_min(part, length - i * part);
    move_split(node->builder, src, axis, sizes, count, node->outputs);
}

static void read_slice(OnnxNode *node) {
    Blob *src = onnx_input(node, 0);
    const Wholes starts = onnx_wholes(node, "starts", 1);
    const Wholes ends = onnx_wholes(node, "ends", 2);
    const Wholes axes = onnx_wholes(node, "axes", 3);
    const Wholes steps = onnx_wholes(node, "steps", 4);
    Dims corner = {0};
    Dims dims = src->dims;
    for (int i = 0; i < starts.count; i++) {
        if (i >= ends.count || (i < steps.count && steps.items[i] != 1))
            builder_refuse(node->builder, "it needs an end for each start, and steps of 1");
        const int axis = axis_in(node, i < axes.count ? axes.items[i] : i, dims.rank);
        corner.sizes[axis] = clip_place(starts.items[i], src->dims.sizes[axis]);
        dims.sizes[axis] = clip_place(ends.items[i], src->dims.sizes[axis]) - corner.sizes[axis];
    }
    node->outputs[0] =
        blob_is_whole(src)
            ? builder_constant(node->builder, dims,
                               (Constant){.wholes = input_list(node, 0).items + corner.sizes[0]})
            : move_crop(node->builder, src, corner, dims);
}

const OnnxType ONNX_MOVES[] = {
    {"Cast", read_cast},           {"Concat", read_concat},
    {"Constant", read_constant},   {"ConstantOfShape", read_constant_of_shape},
    {"Dropout", read_dropout},     {"Flatten", read_flatten},
    {"Gather", read_gather},       {"Identity", read_identity},
    {"Reshape", read_reshape},     {"Shape", read_shape},
    {"Slice", read_slice},         {"Split", read_split},
    {"Squeeze", read_squeeze},     {"Transpose", read_transpose},
    {"Unsqueeze", read_unsqueeze}, {0},
};
