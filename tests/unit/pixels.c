// Known answers for the point operators, scans and statistics, worked out from their definitions.
#include "reference/bitwise_not.h"
#include "reference/depth_convert_layer.h"
#include "reference/equalize_histogram.h"
#include "reference/histogram.h"
#include "reference/integral_image.h"
#include "reference/magnitude.h"
#include "reference/mean_std_dev.h"
#include "reference/threshold.h"
#include "tests/unit/suites.h"

static AssayTensor row_of(AssayType type, int width, void *data) {
    return matrix(type, width, 1, data);
}

typedef double Element(const void *args, int tensor, AssayPoint at);

static void expect_row(Element *element, const void *op, int width, const double *expected) {
    for (AssayPoint at = {0}; at.x < width; at.x++)
        ck_assert_double_eq_tol(element(op, 1, at), expected[at.x], 1e-9);
}

START_TEST(bitwise_not_inverts_every_bit) {
    const BitwiseNot op = {.src = row_of(ASSAY_U8, 3, (uint8_t[]){0x00, 0xA5, 0xFF})};
    expect_row(bitwise_not_element, &op, 3, (double[]){0xFF, 0x5A, 0x00});
}
END_TEST

START_TEST(threshold_is_strict_and_a_range_has_both_ends) {
    Threshold op = {.threshold = 10,
                    .upper = 20,
                    .true_value = 7,
                    .false_value = 3,
                    .src = row_of(ASSAY_U8, 5, (uint8_t[]){9, 10, 11, 20, 21})};
    expect_row(threshold_element, &op, 5, (double[]){3, 3, 7, 7, 7});
    op.rule = THRESHOLD_RANGE;
    expect_row(threshold_element, &op, 5, (double[]){3, 7, 7, 7, 3});
}
END_TEST

START_TEST(magnitude_measures_and_saturates) {
    Magnitude op = {.dx = row_of(ASSAY_S16, 3, (int16_t[]){3, -20000, -32768}),
                    .dy = row_of(ASSAY_S16, 3, (int16_t[]){-4, 21000, -32768})};
    expect_row(magnitude_element, &op, 3, (double[]){7, 32767, 32767});
    op.norm = MAGNITUDE_L2;
    expect_row(magnitude_element, &op, 3, (double[]){5, 29000, 32767});
}
END_TEST

START_TEST(depth_conversion_shifts_without_rounding) {
    DepthConvertLayer op = {.type = ASSAY_S16,
                            .out_type = ASSAY_U8,
                            .shift = 2,
                            .src = row_of(ASSAY_S16, 3, (int16_t[]){7, -1, 1030})};
    expect_row(depth_convert_layer_element, &op, 3, (double[]){1, 0, 255});
    op.policy = DEPTH_WRAP;
    expect_row(depth_convert_layer_element, &op, 3, (double[]){1, 255, 1});
    op.out_type = ASSAY_S32;
    expect_row(depth_convert_layer_element, &op, 3, (double[]){28, -4, 4120});
}
END_TEST

START_TEST(integral_image_is_inclusive_and_starts_again_in_each_plane) {
    uint32_t sums[8];
    IntegralImage op = {{2, 2, 2, 1},
                        matrix(ASSAY_U8, 2, 2, (uint8_t[]){1, 2, 3, 4, 255, 0, 0, 255}),
                        matrix(ASSAY_U32, 2, 2, sums)};
    op.src.shape = op.dst.shape = op.shape;
    integral_image_reference(&op);
    const uint32_t expected[] = {1, 3, 4, 10, 255, 255, 255, 510};
    ck_assert_mem_eq(sums, expected, sizeof expected);
}
END_TEST

// Ten levels in three bins: 10 to 13, 14 to 16, and 17 to 19.
START_TEST(histogram_rounds_bins_down_and_drops_the_rest) {
    uint32_t bins[3];
    histogram_reference(
        &(Histogram){.bins = 3,
                     .offset = 10,
                     .range = 10,
                     .src = row_of(ASSAY_U8, 8, (uint8_t[]){9, 10, 13, 13, 14, 17, 19, 20}),
                     .dst = row_of(ASSAY_U32, 3, bins)});
    const uint32_t expected[] = {3, 1, 2};
    ck_assert_mem_eq(bins, expected, sizeof expected);
}
END_TEST

START_TEST(equalizing_takes_the_darkest_to_0_and_leaves_a_flat_image) {
    uint8_t pixels[5];
    EqualizeHistogram op = {{5, 1, 1, 1},
                            row_of(ASSAY_U8, 5, (uint8_t[]){52, 50, 50, 90, 51}),
                            row_of(ASSAY_U8, 5, pixels)};
    equalize_histogram_reference(&op);
    const uint8_t expected[] = {170, 0, 0, 255, 85};
    ck_assert_mem_eq(pixels, expected, sizeof expected);
    uint8_t flat[] = {9, 9, 9, 9, 9};
    op.src.data = flat;
    equalize_histogram_reference(&op);
    ck_assert_mem_eq(pixels, flat, sizeof flat);
}
END_TEST

START_TEST(deviation_is_of_the_population) {
    const MeanStdDev op = {.src = row_of(ASSAY_U8, 4, (uint8_t[]){3, 9, 11, 17})};
    ck_assert_double_eq(mean_std_dev_element(&op, MEAN_STD_DEV_MEAN, (AssayPoint){0}), 10);
    ck_assert_double_eq(mean_std_dev_element(&op, MEAN_STD_DEV_STDDEV, (AssayPoint){0}), 5);
}
END_TEST

SUITE("pixels", bitwise_not_inverts_every_bit, threshold_is_strict_and_a_range_has_both_ends,
      magnitude_measures_and_saturates, depth_conversion_shifts_without_rounding,
      integral_image_is_inclusive_and_starts_again_in_each_plane,
      histogram_rounds_bins_down_and_drops_the_rest,
      equalizing_takes_the_darkest_to_0_and_leaves_a_flat_image, deviation_is_of_the_population)
