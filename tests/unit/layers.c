// Known answers for the element-wise, pooling and normalising layers, worked out from their
// definitions.
#include "reference/activation_layer.h"
#include "reference/arithmetic_addition.h"
#include "reference/batch_normalization_layer.h"
#include "reference/l2_normalize_layer.h"
#include "reference/normalization_layer.h"
#include "reference/normalize_planar_yuv_layer.h"
#include "reference/pooling_layer.h"
#include "reference/quantization_layer.h"
#include "reference/roi_pooling_layer.h"
#include "tests/unit/suites.h"

#define ASSERT_NEAR(actual, expected) ck_assert_double_eq_tol(actual, expected, 1e-6)

static AssayTensor reals_in(AssayLayout layout, AssayShape shape, float *data) {
    AssayTensor tensor = assay_tensor_in(layout, ASSAY_F32, shape);
    tensor.data = data;
    return tensor;
}

static AssayTensor row_of(int width, float *data) {
    return matrix(ASSAY_F32, width, 1, data);
}

static AssayTensor quantised_row(int width, uint8_t *data, float scale, int zero_point) {
    AssayTensor tensor = matrix(ASSAY_QASYMM8, width, 1, data);
    tensor.scale = scale;
    tensor.zero_point = zero_point;
    return tensor;
}

START_TEST(each_activation_has_its_known_values) {
    // At -1, 0.25 and 4, with A = 2 and B = 0.5.
    static const double EXPECTED[][3] = {[ACTIVATION_RELU] = {0, 0.25, 4},
                                         [ACTIVATION_BOUNDED_RELU] = {0, 0.25, 2},
                                         [ACTIVATION_LU_BOUNDED_RELU] = {0.5, 0.5, 2},
                                         [ACTIVATION_LEAKY_RELU] = {-2, 0.25, 4},
                                         [ACTIVATION_SOFT_RELU] = {0.3132617, 0.8259394, 4.0181499},
                                         [ACTIVATION_LOGISTIC] = {0.2689414, 0.5621765, 0.9820138},
                                         [ACTIVATION_TANH] = {-0.9242343, 0.2487060, 1.9280552},
                                         [ACTIVATION_ABS] = {1, 0.25, 4},
                                         [ACTIVATION_SQUARE] = {1, 0.0625, 16},
                                         [ACTIVATION_SQRT] = {NAN, 0.5, 2},
                                         [ACTIVATION_LINEAR] = {-1.5, 1, 8.5},
                                         [ACTIVATION_ELU] = {-1.2642411, 0.25, 4},
                                         [ACTIVATION_HARD_SWISH] = {-0.3333333, 0.1354167, 4},
                                         [ACTIVATION_GELU] = {-0.1586553, 0.1496766, 3.9998733}};
    ActivationLayer op = {
        .a = 2, .b = 0.5F, .src = row_of(3, (float[]){-1, 0.25F, 4}), .dst = row_of(3, NULL)};
    for (int function = 0; function < ASSAY_COUNT(EXPECTED); function++) {
        op.function = (ActivationFunction)function;
        for (int x = function == ACTIVATION_SQRT; x < 3; x++)
            ASSERT_NEAR(activation_layer_element(&op, 1, (AssayPoint){x}), EXPECTED[function][x]);
    }
}
END_TEST

START_TEST(quantised_layers_work_on_real_values) {
    const AssayTensor three = quantised_row(1, (uint8_t[]){16}, 0.5F, 10);
    const AssayTensor minus_one = quantised_row(1, (uint8_t[]){0}, 0.125F, 8);
    const AssayTensor dst = quantised_row(1, NULL, 0.25F, 100);
    const ActivationLayer square = {.function = ACTIVATION_SQUARE, .src = three, .dst = dst};
    ASSERT_NEAR(activation_layer_element(&square, 1, (AssayPoint){0}), 136);
    const ArithmeticAddition sum = {.a = three, .b = minus_one, .dst = dst};
    ASSERT_NEAR(arithmetic_addition_element(&sum, 2, (AssayPoint){0}), 108);
}
END_TEST

START_TEST(a_sum_broadcasts_and_wraps) {
    const ArithmeticAddition op = {.policy = ADDITION_WRAP,
                                   .type = ASSAY_S16,
                                   .a = matrix(ASSAY_S16, 2, 1, (int16_t[]){30000, -30000}),
                                   .b = matrix(ASSAY_S16, 1, 2, (int16_t[]){2768, -2769})};
    ASSERT_NEAR(arithmetic_addition_element(&op, 2, (AssayPoint){0, 0}), -32768);
    ASSERT_NEAR(arithmetic_addition_element(&op, 2, (AssayPoint){1, 0}), -27232);
    ASSERT_NEAR(arithmetic_addition_element(&op, 2, (AssayPoint){1, 1}), 32767);
}
END_TEST

START_TEST(each_channel_has_its_own_constants) {
    const AssayTensor pixels =
        reals_in(ASSAY_NHWC, (AssayShape){2, 1, 2, 1}, (float[]){5, 7, -9, 1});
    const BatchNormalizationLayer batch = {.epsilon = 1,
                                           .activation = {FUSED_RELU},
                                           .src = pixels,
                                           .mean = row_of(2, (float[]){1, -2}),
                                           .var = row_of(2, (float[]){3, 8}),
                                           .gamma = row_of(2, (float[]){3, 2}),
                                           .beta = row_of(2, (float[]){0.5F, -1})};
    ASSERT_NEAR(batch_normalization_layer_element(&batch, 5, (AssayPoint){0, 0}), 6.5);
    ASSERT_NEAR(batch_normalization_layer_element(&batch, 5, (AssayPoint){1, 0}), 5);
    ASSERT_NEAR(batch_normalization_layer_element(&batch, 5, (AssayPoint){0, 1}), 0);
    const NormalizePlanarYuvLayer yuv = {.src = pixels, .mean = batch.mean, .std = batch.var};
    ASSERT_NEAR(normalize_planar_yuv_layer_element(&yuv, 3, (AssayPoint){1, 1}), 0.375);
}
END_TEST

// The zero point is odd, so it must be added after the rounding.
START_TEST(quantising_takes_halves_to_even) {
    const QuantizationLayer op = {.src = row_of(6, (float[]){1, 3, 5, -1, 1000, -1000}),
                                  .dst = quantised_row(6, NULL, 2, 127)};
    const int expected[] = {127, 129, 129, 127, 255, 0};
    for (int x = 0; x < ASSAY_COUNT(expected); x++)
        ASSERT_NEAR(
            assay_round_to(ASSAY_QASYMM8, quantization_layer_element(&op, 1, (AssayPoint){x})),
            expected[x]);
    const QuantizationLayer back = {.src = quantised_row(1, (uint8_t[]){3}, 2, 128)};
    ASSERT_NEAR(dequantization_layer_element(&back, 1, (AssayPoint){0}), -250);
}
END_TEST

// The windows take columns -1 to 1, 1 to 3, and 3 to 5, of which 5 lies beyond the padding.
START_TEST(pooling_counts_padding_as_far_as_it_goes) {
    PoolingLayer op = {.shape = {4, 1, 1, 1},
                       .window = {{3, 1}, {2, 1}, {1, 1}, {.left = 1, .right = 1}},
                       .src = row_of(4, (float[]){-3, -6, 9, -4})};
    ASSERT_NEAR(pooling_layer_element(&op, 1, (AssayPoint){0}), -3);
    op.pool = POOL_AVG;
    ASSERT_NEAR(pooling_layer_element(&op, 1, (AssayPoint){0}), -3);
    ASSERT_NEAR(pooling_layer_element(&op, 1, (AssayPoint){2}), -2);
    op.excludes_padding = true;
    ASSERT_NEAR(pooling_layer_element(&op, 1, (AssayPoint){0}), -4.5);
    op.pool = POOL_L2;
    ASSERT_NEAR(pooling_layer_element(&op, 1, (AssayPoint){0}), 4.7434165);
    op = (PoolingLayer){op.shape, POOL_AVG, op.window,
                        .src = quantised_row(4, (uint8_t[]){13, 16, 0, 0}, 1, 10)};
    op.dst.zero_point = 10;
    ASSERT_NEAR(pooling_layer_element(&op, 1, (AssayPoint){0}), 13);
}
END_TEST

// The first region starts at column 1, being 0.5 rounded up, and is 5 wide. The second is 1 wide.
START_TEST(a_region_is_cut_into_bins) {
    uint16_t regions[][REGION_FIELDS] = {{0, 1, 0, 11, 0}, {0, 0, 0, 0, 0}, {1, 0, 0, 9, 0}};
    const RoiPoolingLayer op = {.shape = {7, 1, 1, 1},
                                .pooled = {2, 1},
                                .spatial_scale = 0.5F,
                                .src = row_of(7, (float[]){-9, 2, 1, 3, 4, 5, 8}),
                                .regions = matrix(ASSAY_U16, REGION_FIELDS, 3, regions)};
    const double expected[][2] = {{2, 5}, {0, -9}, {0, 0}};
    for (int n = 0; n < ASSAY_COUNT(expected); n++)
        for (int x = 0; x < 2; x++)
            ASSERT_NEAR(roi_pooling_layer_element(&op, 2, (AssayPoint){x, .n = n}), expected[n][x]);
}
END_TEST

START_TEST(a_clipped_window_keeps_its_whole_size) {
    NormalizationLayer op = {
        .shape = {2, 2, 2, 1}, .size = 3, .alpha = 9, .beta = 0.5F, .kappa = 1};
    op.src = reals_in(ASSAY_NCHW, op.shape, (float[]){1, 2, 3, 1, 0, 5, 5, 5});
    ASSERT_NEAR(normalization_layer_element(&op, 1, (AssayPoint){0}), 0.5);
    op.norm = NORM_IN_MAP_1D;
    ASSERT_NEAR(normalization_layer_element(&op, 1, (AssayPoint){1}), 0.5);
    op.norm = NORM_IN_MAP_2D;
    ASSERT_NEAR(normalization_layer_element(&op, 1, (AssayPoint){0, 1}), 0.75);
}
END_TEST

START_TEST(epsilon_is_the_least_sum_of_squares) {
    float results[4];
    const AssayShape shape = {2, 1, 2, 1};
    const L2NormalizeLayer op = {.shape = shape,
                                 .axis = 2,
                                 .epsilon = 4,
                                 .src = reals_in(ASSAY_NHWC, shape, (float[]){3, -4, 1, 0.5F}),
                                 .dst = reals_in(ASSAY_NHWC, shape, results)};
    l2_normalize_layer_reference(&op);
    const double expected[] = {0.6, -0.8, 0.5, 0.25};
    for (int i = 0; i < ASSAY_COUNT(expected); i++)
        ASSERT_NEAR(results[i], expected[i]);
}
END_TEST

SUITE("layers", each_activation_has_its_known_values, quantised_layers_work_on_real_values,
      a_sum_broadcasts_and_wraps, each_channel_has_its_own_constants,
      quantising_takes_halves_to_even, pooling_counts_padding_as_far_as_it_goes,
      a_region_is_cut_into_bins, a_clipped_window_keeps_its_whole_size,
      epsilon_is_the_least_sum_of_squares)
