// Known answers for the integer product and the layers that are built like it, worked out on paper.
#include "reference/depthwise_separable_convolution_layer.h"
#include "reference/fully_connected_layer.h"
#include "reference/gemm_lowp.h"
#include "tests/unit/suites.h"

static AssayTensor floats(AssayLayout layout, AssayShape logical, float *data) {
    AssayTensor tensor = assay_tensor_in(layout, ASSAY_F32, logical);
    tensor.data = data;
    return tensor;
}

START_TEST(requantising_rounds_halves_up_and_then_away_from_zero) {
    const Requantiser halve = {1 << 30, 0, 0, -128, 127};
    ck_assert_int_eq(requantise(&halve, 3), 2);
    ck_assert_int_eq(requantise(&halve, -3), -1);
    const Requantiser quarter = {1 << 30, 1, 10, -128, 127};
    ck_assert_int_eq(requantise(&quarter, 1), 11); // rounded once, 0.25 would give 0
    ck_assert_int_eq(requantise(&quarter, -6), 8);
    ck_assert_int_eq(requantise(&quarter, 1000), 127);
}
END_TEST

START_TEST(gemm_lowp_adds_its_offsets) {
    GemmLowp op = {1,
                   2,
                   2,
                   .offset_a = -1,
                   .offset_b = 10,
                   .a = matrix(ASSAY_QASYMM8, 2, 1, (uint8_t[]){3, 255}),
                   .b = matrix(ASSAY_QASYMM8, 2, 2, (uint8_t[]){1, 2, 3, 4})};
    ck_assert_double_eq(gemm_lowp_element(&op, 3, (AssayPoint){1}), 2 * 12 + 254 * 14);
    op.stage = STAGE_FIXED_POINT;
    op.bias = matrix(ASSAY_S32, 2, 1, (int32_t[]){0, -380});
    op.requantiser = (Requantiser){1 << 30, 4, 7, 0, 255};
    ck_assert_double_eq(gemm_lowp_element(&op, 3, (AssayPoint){1}), 3200 / 32.0 + 7);
}
END_TEST

START_TEST(fully_connected_weights_follow_planes_in_either_layout) {
    const AssayShape shape = {2, 1, 2, 1};
    FullyConnectedLayer op = {{shape, ASSAY_F32, .has_bias = true,
                               .src = floats(ASSAY_NCHW, shape, (float[]){1, 2, 3, 4}),
                               .weights = matrix(ASSAY_F32, 4, 1, (float[]){1000, 100, 10, 1}),
                               .bias = matrix(ASSAY_F32, 1, 1, (float[]){0.5F})},
                              1};
    ck_assert_double_eq(fully_connected_layer_element(&op, 3, (AssayPoint){0}), 1234.5);
    op.layer.src = floats(ASSAY_NHWC, shape, (float[]){1, 2, 3, 4});
    ck_assert_double_eq(fully_connected_layer_element(&op, 3, (AssayPoint){0}), 1324.5);
}
END_TEST

START_TEST(a_multiplier_keeps_the_outputs_of_a_channel_together) {
    const AssayShape shape = {1, 1, 2, 1};
    const ConvolutionLayer op = {
        {shape, ASSAY_F32, .src = floats(ASSAY_NCHW, shape, (float[]){1, 10}),
         .weights = floats(ASSAY_NCHW, (AssayShape){1, 1, 1, 4}, (float[]){2, 3, 4, 5})},
        {{1, 1}, {1, 1}, {1, 1}},
        4,
        2,
        2};
    ck_assert_double_eq(convolution_layer_element(&op, 3, (AssayPoint){0, 0, 1}), 3);
    ck_assert_double_eq(convolution_layer_element(&op, 3, (AssayPoint){0, 0, 2}), 40);
}
END_TEST

START_TEST(a_separable_layer_activates_twice) {
    const AssayShape shape = {2, 1, 2, 1};
    const AssayShape middle = {1, 1, 2, 1};
    const FusedActivation leaky = {FUSED_LEAKY_RELU, 0.5F};
    const SeparableLayer op = {
        {{shape, ASSAY_F32, .activation = leaky,
          .src = floats(ASSAY_NCHW, shape, (float[]){1, 2, 3, 4}),
          .weights = floats(ASSAY_NCHW, (AssayShape){2, 1, 1, 2}, (float[]){1, 1, 0, -2})},
         {{2, 1}, {1, 1}, {1, 1}},
         2,
         2,
         1},
        {{middle, ASSAY_F32, .activation = leaky,
          .weights = floats(ASSAY_NCHW, middle, (float[]){2, 10})}}};
    // The depthwise sums are 3 and -8, and then 2 * 3 + 10 * -4 is halved.
    ck_assert_double_eq(separable_layer_element(&op, 5, (AssayPoint){0}), -17);
}
END_TEST

SUITE("products", requantising_rounds_halves_up_and_then_away_from_zero, gemm_lowp_adds_its_offsets,
      fully_connected_weights_follow_planes_in_either_layout,
      a_multiplier_keeps_the_outputs_of_a_channel_together, a_separable_layer_activates_twice)
