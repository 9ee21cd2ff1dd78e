// Known answers for the neighbourhood filters, worked out from their definitions.
#include "reference/convolution.h"
#include "reference/derivative.h"
#include "reference/dilate.h"
#include "reference/erode.h"
#include "reference/gaussian3x3.h"
#include "reference/gaussian5x5.h"
#include "reference/median3x3.h"
#include "reference/scharr.h"
#include "tests/unit/suites.h"

static const AssayPoint CENTRE = {1, 1};
static const AssayPoint CORNER = {0, 0};

static AssayTensor image(void) {
    static uint8_t pixels[3][3] = {{10, 200, 30}, {90, 7, 60}, {50, 80, 255}};
    return matrix(ASSAY_U8, 3, 3, pixels);
}

START_TEST(gradients_rise_to_the_right_and_downwards) {
    const GradientFilter op = {.border = {BORDER_REPLICATE}, .src = image()};
    ck_assert_double_eq(derivative_element(&op, GRADIENT_DX, CENTRE), -30);
    ck_assert_double_eq(derivative_element(&op, GRADIENT_DY, CENTRE), -120);
    ck_assert_double_eq(derivative_element(&op, GRADIENT_DX, CORNER), 190);
    ck_assert_double_eq(scharr_element(&op, GRADIENT_DX, CENTRE), 3 * 20 - 10 * 30 + 3 * 205);
    ck_assert_double_eq(scharr_element(&op, GRADIENT_DY, CENTRE), 3 * 40 - 10 * 120 + 3 * 225);
}
END_TEST

START_TEST(gaussians_truncate) {
    ImageFilter op = {.border = {BORDER_CONSTANT, 0}, .src = image()};
    ck_assert_double_eq(gaussian3x3_element(&op, 1, CENTRE), 77); // 1233 / 16
    ck_assert_double_eq(gaussian3x3_element(&op, 1, CORNER), 39); // 627 / 16
    op.src = matrix(ASSAY_U8, 3, 1, (uint8_t[]){255, 0, 0});
    ck_assert_double_eq(gaussian3x3_element(&op, 1, CORNER), 63);          // 63.75
    ck_assert_double_eq(gaussian5x5_element(&op, 1, CORNER), 35);          // 35.86
    ck_assert_double_eq(gaussian5x5_element(&op, 1, (AssayPoint){1}), 23); // 23.91
    ck_assert_double_eq(gaussian5x5_element(&op, 1, (AssayPoint){2}), 5);  // 5.98
}
END_TEST

START_TEST(ranks_count_a_constant_border) {
    ImageFilter op = {.border = {BORDER_REPLICATE}, .src = image()};
    ck_assert_double_eq(erode_element(&op, 1, CENTRE), 7);
    ck_assert_double_eq(median3x3_element(&op, 1, CENTRE), 60);
    ck_assert_double_eq(dilate_element(&op, 1, CENTRE), 255);
    ck_assert_double_eq(median3x3_element(&op, 1, CORNER), 10);
    op.border = (Border){BORDER_CONSTANT, 222};
    ck_assert_double_eq(median3x3_element(&op, 1, CORNER), 222);
    ck_assert_double_eq(dilate_element(&op, 1, CORNER), 222);
    op.border.value = 3;
    ck_assert_double_eq(erode_element(&op, 1, CORNER), 3);
}
END_TEST

START_TEST(convolution_keeps_its_mask_unflipped_and_divides_toward_zero) {
    Convolution op = {.kernel = {3, 3},
                      .divisor = 4,
                      .src = image(),
                      .mask = matrix(ASSAY_S16, 3, 3, (int16_t[]){0, 0, 2, 0, -1, 0, -3, 0, 0}),
                      .row = matrix(ASSAY_S16, 3, 1, (int16_t[]){1, 0, 2}),
                      .column = matrix(ASSAY_S16, 3, 1, (int16_t[]){3, 1, 0})};
    ck_assert_double_eq(convolution_element(&op, 4, CENTRE), -24); // (60 - 7 - 150) / 4
    op.separable = true;
    ck_assert_double_eq(convolution_element(&op, 4, CENTRE), 105); // (3 * 70 + 210) / 4
}
END_TEST

SUITE("filters", gradients_rise_to_the_right_and_downwards, gaussians_truncate,
      ranks_count_a_constant_border, convolution_keeps_its_mask_unflipped_and_divides_toward_zero)
