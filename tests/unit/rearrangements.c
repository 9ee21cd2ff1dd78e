// Known answers for the operators that only move elements, laid out by their definitions.
#include "reference/col2im.h"
#include "reference/convert_fully_connected_weights.h"
#include "reference/depth_concatenate_layer.h"
#include "reference/gemm_interleave4x4.h"
#include "reference/im2col.h"
#include "reference/reshape_layer.h"
#include "reference/split_layer.h"
#include "tests/unit/suites.h"

// Each element holds its place in memory, from 1.
static AssayTensor numbered(AssayLayout layout, AssayShape shape) {
    static float numbers[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    AssayTensor tensor = assay_tensor_in(layout, ASSAY_F32, shape);
    tensor.data = numbers;
    return tensor;
}

static void check_row(double (*element)(const void *, int, AssayPoint), const void *op, int tensor,
                      AssayPoint at, const int *expected, int count) {
    for (at.x = 0; at.x < count; at.x++)
        ck_assert_double_eq(element(op, tensor, at), expected[at.x]);
}

START_TEST(a_reshape_skips_the_gaps) {
    ReshapeLayer op = {.type = ASSAY_F32,
                       .src = numbered(ASSAY_NCHW, (AssayShape){2, 3, 1, 1}),
                       .dst = assay_tensor(ASSAY_F32, (AssayShape){3, 2, 1, 1})};
    op.src.stride = 4;
    check_row(reshape_layer_element, &op, 1, (AssayPoint){.y = 1}, (int[]){6, 9, 10}, 3);
}
END_TEST

START_TEST(a_smaller_input_is_centred) {
    const AssayShape wide = {4, 1, 1, 1};
    const AssayShape narrow = {1, 1, 2, 1};
    DepthConcatenateLayer op = {.inputs = 2,
                                .shapes = {wide, narrow},
                                .src = {numbered(ASSAY_NCHW, wide), numbered(ASSAY_NCHW, narrow)},
                                .origins = {{0}, {1, 0, 1}}};
    op.dst.zero_point = 9;
    check_row(depth_concatenate_layer_element, &op, 4, (AssayPoint){0}, (int[]){1, 2, 3, 4}, 4);
    check_row(depth_concatenate_layer_element, &op, 4, (AssayPoint){.z = 2}, (int[]){9, 2, 9, 9},
              4);
}
END_TEST

START_TEST(a_split_takes_runs_of_channels) {
    const AssayShape shape = {2, 1, 5, 1};
    SplitLayer op = {.shape = shape, .outputs = 2, .src = numbered(ASSAY_NHWC, shape)};
    op.dst[1].layout = ASSAY_NHWC;
    check_row(split_layer_element, &op, 2, (AssayPoint){.y = 1}, (int[]){8, 9, 10}, 3);
    op.cuts[1] = 4;
    check_row(split_layer_element, &op, 2, (AssayPoint){.y = 1}, (int[]){10}, 1);
}
END_TEST

START_TEST(converted_weights_follow_the_other_layout) {
    ConvertFullyConnectedWeights op = {.shape = {3, 1, 2, 1},
                                       .src = numbered(ASSAY_NCHW, (AssayShape){6, 2, 1, 1})};
    check_row(convert_fully_connected_weights_element, &op, 1, (AssayPoint){.y = 1},
              (int[]){7, 10, 8, 11, 9, 12}, 6);
    op.trained = ASSAY_NHWC;
    check_row(convert_fully_connected_weights_element, &op, 1, (AssayPoint){0},
              (int[]){1, 3, 5, 2, 4, 6}, 6);
}
END_TEST

START_TEST(interleaving_pads_with_zeros) {
    const AssayShape shape = {2, 6, 1, 1};
    const GemmInterleave4x4 op = {.shape = shape, .src = numbered(ASSAY_NCHW, shape)};
    check_row(gemm_interleave4x4_element, &op, 1, (AssayPoint){.y = 1},
              (int[]){9, 11, 0, 0, 10, 12, 0, 0}, 8);
}
END_TEST

// The second row of places is the image's last row, and its first window starts in the padding.
START_TEST(a_window_is_copied_in_the_order_of_memory) {
    const AssayShape shape = {3, 2, 2, 1};
    Im2Col op = {.shape = shape,
                 .window = {{2, 1}, {1, 1}, {1, 1}, {.left = 1}},
                 .src = numbered(ASSAY_NCHW, shape),
                 .places = {3, 2}};
    check_row(im2col_element, &op, 1, (AssayPoint){.y = 3}, (int[]){0, 4, 0, 10, 1}, 5);
    op.layout = ASSAY_NHWC;
    op.src = numbered(ASSAY_NHWC, shape);
    check_row(im2col_element, &op, 1, (AssayPoint){.y = 4}, (int[]){7, 8, 9, 10}, 4);
}
END_TEST

START_TEST(columns_become_planes) {
    const Col2Im op = {.shape = {3, 2, 2, 1},
                       .src = numbered(ASSAY_NCHW, (AssayShape){2, 6, 1, 1})};
    check_row(col2im_element, &op, 1, (AssayPoint){0, 1, 1}, (int[]){8, 10, 12}, 3);
}
END_TEST

SUITE("rearrangements", a_reshape_skips_the_gaps, a_smaller_input_is_centred,
      a_split_takes_runs_of_channels, converted_weights_follow_the_other_layout,
      interleaving_pads_with_zeros, a_window_is_copied_in_the_order_of_memory,
      columns_become_planes)
