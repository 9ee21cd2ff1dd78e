// Known answers for Remap and WarpAffine, worked out from their definitions.
#include "reference/remap.h"
#include "reference/warp_affine.h"
#include "tests/unit/suites.h"

#include <math.h>

static uint8_t pixels[] = {10, 20, 40, 110, 120, 200};

static Warp warp_of(WarpInterpolation interpolation, Border border) {
    const AssayTensor src = matrix(ASSAY_U8, 3, 2, pixels);
    return (Warp){src.shape, interpolation, border, src};
}

typedef struct {
    double value, bound;
} Answer;

static Answer remapped(Warp warp, float x, float y) {
    const Remap op = {warp, matrix(ASSAY_F32, 1, 1, &x), matrix(ASSAY_F32, 1, 1, &y)};
    const AssayElement element = {.value = remap_element(&op, 3, (AssayPoint){0})};
    return (Answer){element.value, remap_bound(&op, &element)};
}

static Answer warped(Warp warp, float *rows, int x, int y) {
    const WarpAffine op = {warp, .matrix = matrix(ASSAY_F32, 3, 2, rows)};
    const AssayElement element = {.at = {x, y},
                                  .value = warp_affine_element(&op, 2, (AssayPoint){x, y})};
    return (Answer){element.value, warp_affine_bound(&op, &element)};
}

START_TEST(nearest_rounds_down_and_is_exact) {
    const Warp warp = warp_of(WARP_NEAREST, (Border){BORDER_CONSTANT, 7});
    ck_assert_double_eq(remapped(warp, 1.99F, 0.99F).value, 20);
    ck_assert_double_eq(remapped(warp, 2.99F, 1).value, 200);
    ck_assert_double_eq(remapped(warp, -0.01F, 0).value, 7);
    ck_assert_double_eq(remapped(warp, 0, 2).value, 7);
    ck_assert_double_eq(remapped(warp, 1, 1).bound, 0);
}
END_TEST

START_TEST(bilinear_weighs_four_pixels) {
    const Warp warp = warp_of(WARP_BILINEAR, (Border){BORDER_REPLICATE});
    ck_assert_double_eq(remapped(warp, 1, 1).value, 120);
    ck_assert_double_eq(remapped(warp, 1.25F, 0.5F).value, 82.5); // between 25 and 140
    ck_assert_double_eq(remapped(warp, 1e20F, 0.25F).value, 80);
    ck_assert_double_eq(remapped(warp, 0.5F, -9).value, 15);
}
END_TEST

START_TEST(bilinear_fades_into_a_constant_border) {
    const Warp warp = warp_of(WARP_BILINEAR, (Border){BORDER_CONSTANT, 50});
    ck_assert_double_eq(remapped(warp, -0.25F, 0).value, 20);
    ck_assert_double_eq(remapped(warp, 2.5F, 1.5F).value, 87.5); // a quarter of 200, the rest 50
    ck_assert_double_eq(remapped(warp, 3, 1).value, 50);
}
END_TEST

START_TEST(only_weight_on_an_undefined_border_leaves_a_pixel_undefined) {
    const Warp warp = warp_of(WARP_BILINEAR, (Border){BORDER_UNDEFINED});
    ck_assert_double_eq(remapped(warp, 2, 1).bound, 0.5);
    ck_assert_double_infinite(remapped(warp, 2.01F, 1).bound);
    ck_assert_double_infinite(remapped(warp, 1, NAN).bound);
}
END_TEST

START_TEST(the_matrix_leads_from_output_to_input) {
    const Warp warp = warp_of(WARP_NEAREST, (Border){BORDER_CONSTANT, 7});
    float quarter_turn[] = {0, 1, 1, -1, 0, 1}; // (x, y) reads (y + 1, 1 - x)
    const double expected[2][3] = {{120, 20, 7}, {200, 40, 7}};
    for (int y = 0; y < 2; y++) {
        for (int x = 0; x < 3; x++) {
            ck_assert_double_eq(warped(warp, quarter_turn, x, y).value, expected[y][x]);
            ck_assert_double_eq(warped(warp, quarter_turn, x, y).bound, 0);
        }
    }
}
END_TEST

// In F32, 0.1 + 0.9 is 1. The exact sum of those two floats is a little less.
START_TEST(a_position_that_rounding_can_move_may_take_either_pixel) {
    const Warp warp = warp_of(WARP_NEAREST, (Border){BORDER_REPLICATE});
    float rows[] = {0.1F, 0, 0.9F, 0, 1, 0};
    ck_assert_double_eq(warped(warp, rows, 1, 0).value, 10);
    ck_assert_double_eq(warped(warp, rows, 1, 0).bound, 10);
    ck_assert_double_eq(warped(warp, rows, 2, 0).bound, 0);
}
END_TEST

SUITE("warps", nearest_rounds_down_and_is_exact, bilinear_weighs_four_pixels,
      bilinear_fades_into_a_constant_border,
      only_weight_on_an_undefined_border_leaves_a_pixel_undefined,
      the_matrix_leads_from_output_to_input,
      a_position_that_rounding_can_move_may_take_either_pixel)
