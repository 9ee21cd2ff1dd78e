// The layers that combine many elements: reductions, and the normalisations that are built on them.
#include "tools/model/layers/groups.h"
#include "tools/model/layers/layers.h"

#include <inttypes.h>
#include <math.h>

static Dims reduced_dims(Dims dims, unsigned axes) {
    for (int i = 0; i < dims.rank; i++)
        dims.sizes[i] = axes >> i & 1 ? 1 : dims.sizes[i];
    return dims;
}

static Blob *reduce_constant(Builder *builder, ReduceOperation operation, const Blob *src,
                             Dims dims) {
    static const struct {
        BinaryOperation step;
        double start;
    } RULES[] = {[REDUCE_SUM] = {BINARY_ADD},
                 [REDUCE_MEAN] = {BINARY_ADD},
                 [REDUCE_PRODUCT] = {BINARY_MULTIPLY, 1},
                 [REDUCE_MINIMUM] = {BINARY_MINIMUM, INFINITY},
                 [REDUCE_MAXIMUM] = {BINARY_MAXIMUM, -INFINITY},
                 [REDUCE_SUM_SQUARE] = {BINARY_ADD}};
    const Constant *values = builder_values(builder, src);
    Blob *table = builder_table(builder, dims, src->type);
    const int64_t count = dims_count(dims);
    double *totals = graph_own(builder->graph, allocate((size_t)count, sizeof *totals));
    for (int64_t i = 0; i < count; i++)
        totals[i] = RULES[operation].start;
    Cursor from = view_cursor(src, src->dims);
    Cursor to = view_cursor(table, src->dims);
    const int64_t all = dims_count(src->dims);
    for (int64_t i = 0; i < all; i++) {
        const double x = constant_at(values, cursor_take(&from));
        double *total = &totals[cursor_take(&to)];
        *total =
            binary_at(RULES[operation].step, *total, operation == REDUCE_SUM_SQUARE ? x * x : x);
    }
    for (int64_t i = 0; i < count; i++)
        builder_set(table, i,
                    operation == REDUCE_MEAN ? totals[i] * (double)count / (double)all : totals[i]);
    return table;
}

// The operators that reduce and rank take only reals.
static Blob *as_dense_reals(Builder *builder, Blob *src) {
    return to_dense(builder, blob_is_real(src) ? src : add_cast(builder, src, ASSAY_F32, false));
}

static Blob *reduce_once(Builder *builder, ReduceOperation operation, Blob *src, unsigned axes) {
    static const char *const NAMES[] = {"SUM",     "MEAN",    "PRODUCT",
                                        "MINIMUM", "MAXIMUM", "SUM_SQUARE"};
    const Groups groups = group_dimensions(src->dims, src->layout, (unsigned[MOST_MASKS]){axes});
    Layer *layer = builder_layer(builder, "Reduce", src->type, "%s:Axes=%s:Operation=%s",
                                 groups_shape(builder, &groups),
                                 groups_letters(builder, &groups, 0), NAMES[operation]);
    layer_reads(layer, "src", src);
    return layer_writes(layer, "dst", builder_like(builder, src, reduced_dims(src->dims, axes)));
}

Blob *add_reduction(Builder *builder, ReduceOperation operation, Blob *src, unsigned axes) {
    const AssayType type = src->type;
    if (src->constant)
        return reduce_constant(builder, operation, src, reduced_dims(src->dims, axes));
    if (src->dims.rank == IMAGE_RANK && axes == (1U << 2 | 1U << 3) && blob_is_real(src) &&
        (operation == REDUCE_MEAN || operation == REDUCE_MAXIMUM))
        return add_pooling(builder, src,
                           &(Pooling){.is_average = operation == REDUCE_MEAN, .is_global = true});
    // A real quotient may fall just short of a whole number.
    if (operation == REDUCE_MEAN && type == ASSAY_S32) {
        Blob *sums = add_reduction(builder, REDUCE_SUM, src, axes);
        return add_with_number(builder, BINARY_DIVIDE, sums,
                               (double)dims_count(src->dims) / (double)dims_count(sums->dims));
    }
    src = as_dense_reals(builder, src);
    while (group_dimensions(src->dims, src->layout, (unsigned[MOST_MASKS]){axes}).count >
           IMAGE_RANK) {
        const unsigned lowest = axes & -axes;
        src = reduce_once(builder, operation, src, lowest);
        operation = operation == REDUCE_SUM_SQUARE ? REDUCE_SUM : operation;
        axes ^= lowest;
    }
    return add_cast(builder, reduce_once(builder, operation, src, axes), type, false);
}

Blob *add_arg_extreme(Builder *builder, Blob *src, int axis, bool is_least, bool takes_last) {
    src = as_dense_reals(builder, src);
    Layer *layer =
        builder_layer(builder, "ArgMinMax", src->type, "%s:Operation=%s:LastIndex=%s:IndexType=S32",
                      around_params(builder, around_axis(src, axis)),
                      is_least ? "MINIMUM" : "MAXIMUM", takes_last ? "true" : "false");
    layer_reads(layer, "src", src);
    return layer_writes(
        layer, "dst", builder_blob(builder, dims_with(src->dims, axis, 1), ASSAY_S32, src->layout));
}

void add_top_k(Builder *builder, Blob *src, int axis, int64_t k, bool is_least, Blob *results[2]) {
    const AssayType type = src->type;
    const Dims dims = dims_with(src->dims, axis, k);
    src = as_dense_reals(builder, src);
    Layer *layer = builder_layer(
        builder, "TopK", src->type, "%s:K=%" PRId64 ":Largest=%s:IndexType=S32",
        around_params(builder, around_axis(src, axis)), k, is_least ? "false" : "true");
    layer_reads(layer, "src", src);
    Blob *values = layer_writes(layer, "values", builder_like(builder, src, dims));
    results[1] =
        layer_writes(layer, "indices", builder_blob(builder, dims, ASSAY_S32, src->layout));
    results[0] = add_cast(builder, values, type, false);
}

// Whether the operator itself can apply the factors to rows of that length.
static bool fits_rows(const Blob *factors, Dims dims, int axis) {
    return factors && factors->constant && factors->dims.rank <= dims.rank &&
           dims_count(factors->dims) == dims_product(dims, axis, MAX_RANK) &&
           dims_product(dims_widen(factors->dims, dims.rank), 0, axis) == 1;
}

Blob *add_row_norm(Builder *builder, Blob *src, const RowNorm *norm) {
    const Dims dims = src->dims;
    Blob *residual = norm->residual;
    if (residual && (!dims_equal(residual->dims, dims) || residual->type != src->type)) {
        src = add_sum(builder, src, residual);
        residual = NULL;
    }
    if (norm->sum)
        *norm->sum = src;
    const Dims row = {1, {dims_product(dims, norm->axis, MAX_RANK)}};
    const bool takes_gamma = fits_rows(norm->gamma, dims, norm->axis);
    const bool takes_beta =
        takes_gamma && norm->is_centred && fits_rows(norm->beta, dims, norm->axis);
    src = to_plain(builder, src);
    residual = residual ? to_plain(builder, residual) : NULL;
    Layer *layer = builder_layer(
        builder, norm->is_centred ? "LayerNorm" : "RMSNorm", src->type,
        "Shape=%" PRId64 "x%" PRId64 ":Epsilon=%.9g%s%s", row.sizes[0],
        dims_product(dims, 0, norm->axis), builder_norm_epsilon(builder, norm->epsilon),
        residual ? ":Residual=true" : "", residual && norm->sum ? ":WriteSum=true" : "");
    layer->affine = (Affine){.count = row.sizes[0], .step = 1};
    layer_reads(layer, "src", src);
    layer_reads(layer, "residual", residual);
    layer_reads(layer, "gamma",
                takes_gamma ? norm->gamma : builder_filled(builder, row, src->type, 1));
    if (norm->is_centred)
        layer_reads(layer, "beta",
                    takes_beta ? norm->beta : builder_filled(builder, row, src->type, 0));
    Blob *dst = layer_writes(layer, "dst", builder_blob(builder, dims, src->type, ASSAY_NCHW));
    if (residual && norm->sum)
        *norm->sum = layer_writes(layer, "sum", builder_like(builder, src, dims));
    dst = norm->gamma && !takes_gamma ? add_product(builder, dst, norm->gamma) : dst;
    return norm->beta && !takes_beta ? add_sum(builder, dst, norm->beta) : dst;
}

Blob *add_group_norm(Builder *builder, Blob *src, int groups, double epsilon, Blob *gamma,
                     Blob *beta) {
    const AssayShape shape = blob_shape(src);
    expect_real_constant(builder, gamma);
    expect_real_constant(builder, beta);
    src = to_plain(builder, src);
    Layer *layer =
        builder_layer(builder, "GroupNorm", src->type, "Shape=%dx1x%dx%d:Groups=%d:Epsilon=%.9g",
                      shape.width * shape.height, shape.channels, shape.batches, groups,
                      builder_norm_epsilon(builder, epsilon));
    layer->affine = (Affine){.count = shape.channels, .step = (int64_t)shape.width * shape.height};
    layer_reads(layer, "src", src);
    layer_reads(layer, "gamma", gamma);
    layer_reads(layer, "beta", beta);
    return layer_writes(layer, "dst", builder_blob(builder, src->dims, src->type, ASSAY_NCHW));
}
