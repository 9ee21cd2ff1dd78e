// Known answers, worked out on paper from the operators' definitions.
#include "reference/floor.h"
#include "reference/gemm.h"
#include "reference/scale.h"
#include "reference/sobel.h"
#include "reference/softmax_layer.h"
#include "reference/transpose.h"
#include "tests/unit/suites.h"

#include <math.h>

START_TEST(floor_goes_down) {
    const Floor op = {.src = matrix(ASSAY_F32, 2, 1, (float[]){-0.5F, 2.9F})};
    ck_assert_double_eq(floor_element(&op, 1, (AssayPoint){0}), -1);
    ck_assert_double_eq(floor_element(&op, 1, (AssayPoint){1}), 2);
}
END_TEST

START_TEST(transpose_swaps_the_axes) {
    const Transpose op = {.src = matrix(ASSAY_U8, 3, 2, (uint8_t[]){1, 2, 3, 4, 5, 6})};
    ck_assert_double_eq(transpose_element(&op, 1, (AssayPoint){1, 0}), 4);
    ck_assert_double_eq(transpose_element(&op, 1, (AssayPoint){0, 2}), 3);
}
END_TEST

START_TEST(sobel_gives_the_slope_of_a_ramp) {
    Sobel op = {{3, 3, 1, 1},
                3,
                {BORDER_REPLICATE},
                matrix(ASSAY_U8, 3, 3, (uint8_t[]){0, 1, 2, 10, 11, 12, 20, 21, 22})};
    ck_assert_double_eq(sobel_element(&op, SOBEL_DX, (AssayPoint){1, 1}), 8);
    ck_assert_double_eq(sobel_element(&op, SOBEL_DY, (AssayPoint){1, 1}), 80);
    ck_assert_double_eq(sobel_element(&op, SOBEL_DX, (AssayPoint){0, 1}), 4);
    op.border = (Border){BORDER_CONSTANT, 100};
    ck_assert_double_eq(sobel_element(&op, SOBEL_DX, (AssayPoint){0, 1}), 1 + 2 * 11 + 21 - 400);
}
END_TEST

START_TEST(scale_samples_at_pixel_centres) {
    Scale op = {{2, 1, 1, 1},
                {4, 1, 1, 1},
                ASSAY_F32,
                SCALE_BILINEAR,
                SCALE_CENTER,
                {BORDER_REPLICATE},
                matrix(ASSAY_F32, 2, 1, (float[]){0, 8}),
                matrix(ASSAY_F32, 4, 1, NULL)};
    ck_assert_double_eq(scale_element(&op, 1, (AssayPoint){0}), 0);
    ck_assert_double_eq(scale_element(&op, 1, (AssayPoint){1}), 2);
    op.sampling = SCALE_TOP_LEFT;
    ck_assert_double_eq(scale_element(&op, 1, (AssayPoint){1}), 4);
    op.interpolation = SCALE_NEAREST;
    ck_assert_double_eq(scale_element(&op, 1, (AssayPoint){2}), 8);
}
END_TEST

START_TEST(area_is_the_mean_round_the_centre) {
    Scale op = {{6, 1, 1, 1},
                {3, 1, 1, 1},
                ASSAY_U8,
                SCALE_AREA,
                SCALE_CENTER,
                {BORDER_REPLICATE},
                matrix(ASSAY_U8, 6, 1, (uint8_t[]){1, 2, 4, 8, 16, 32}),
                matrix(ASSAY_U8, 3, 1, NULL)};
    ck_assert_double_eq(scale_element(&op, 1, (AssayPoint){1}), 4);  // (2 + 4 + 8) / 3
    ck_assert_double_eq(scale_element(&op, 1, (AssayPoint){2}), 18); // (8 + 16 + 32) / 3
    op.out_shape.width = 2;
    ck_assert_double_eq(scale_element(&op, 1, (AssayPoint){1}), 18); // (4 + 8 + 16 + 32 + 32) / 5
    op.out_shape.width = 1;
    ck_assert_double_eq(scale_element(&op, 1, (AssayPoint){0}), 9); // (1 + 63) / 7
}
END_TEST

START_TEST(softmax_shares_by_exponentials) {
    double shares[2];
    const SoftmaxLayer op = {{2, 1, 1, 1},
                             .beta = 0.5F,
                             .type = ASSAY_F32,
                             .src = matrix(ASSAY_F32, 2, 1, (float[]){5000, 5002}),
                             .dst = matrix(ASSAY_F64, 2, 1, shares)};
    softmax_layer_reference(&op);
    ck_assert_double_eq_tol(shares[0], 1 / (1 + M_E), 1e-15);
    ck_assert_double_eq_tol(shares[1], M_E / (1 + M_E), 1e-15);
}
END_TEST

START_TEST(gemm_is_row_major_and_ignores_c_without_beta) {
    Gemm op = {1,
               2,
               2,
               1,
               .alpha = 2,
               .beta = 10,
               .type = ASSAY_F32,
               .a = matrix(ASSAY_F32, 2, 1, (float[]){1, 2}),
               .b = matrix(ASSAY_F32, 2, 2, (float[]){3, 4, 5, 6}),
               .c = matrix(ASSAY_F32, 2, 1, (float[]){NAN, 7})};
    ck_assert_double_eq(gemm_element(&op, 3, (AssayPoint){1}), 2 * (4 + 12) + 70);
    op.beta = 0;
    ck_assert_double_eq(gemm_element(&op, 3, (AssayPoint){0}), 2 * (3 + 10));
}
END_TEST

SUITE("references", floor_goes_down, transpose_swaps_the_axes, sobel_gives_the_slope_of_a_ramp,
      scale_samples_at_pixel_centres, area_is_the_mean_round_the_centre,
      softmax_shares_by_exponentials, gemm_is_row_major_and_ignores_c_without_beta)
