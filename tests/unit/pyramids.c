// Known answers for the pyramids and for optical flow, worked out from their definitions.
#include "reference/gaussian_pyramid.h"
#include "reference/laplacian_pyramid.h"
#include "reference/laplacian_reconstruct.h"
#include "reference/optical_flow.h"
#include "tests/unit/suites.h"
#include "validation/fixtures/pyramid.h"

#include <math.h>

static uint8_t pixels[3][6] = {
    {10, 200, 30, 0, 255, 90}, {90, 7, 60, 140, 20, 35}, {50, 80, 255, 5, 66, 180}};

// The width is even and the height is odd, so odd columns and even rows are kept.
START_TEST(gaussian_levels_keep_centred_pixels) {
    uint8_t copy[3][6] = {0};
    uint8_t half[2][3] = {0};
    uint8_t quarter[2] = {0};
    GaussianPyramid op = {.shape = {6, 3, 1, 1},
                          .levels = 3,
                          .border = {BORDER_REPLICATE},
                          .src = matrix(ASSAY_U8, 6, 3, pixels),
                          .dst = {{matrix(ASSAY_U8, 6, 3, copy), matrix(ASSAY_U8, 3, 2, half),
                                   matrix(ASSAY_U8, 2, 1, quarter)}}};
    gaussian_pyramid_reference(&op);
    ck_assert_mem_eq(copy, pixels, sizeof copy);
    ck_assert_mem_eq(half, ((uint8_t[]){79, 86, 104, 94, 92, 113}), sizeof half);
    ck_assert_mem_eq(quarter, ((uint8_t[]){90, 103}), sizeof quarter);
    op.border = (Border){BORDER_CONSTANT, 200};
    gaussian_pyramid_reference(&op);
    ck_assert_mem_eq(quarter, ((uint8_t[]){168, 173}), sizeof quarter);
}
END_TEST

START_TEST(laplacian_levels_are_less_their_own_blur) {
    int16_t fine[3][6] = {0};
    int16_t coarse[2][3] = {0};
    int16_t residue[2][3] = {0};
    const LaplacianPyramid op = {
        .levels = 2,
        .border = {BORDER_REPLICATE},
        .src = matrix(ASSAY_U8, 6, 3, pixels),
        .dst = {{matrix(ASSAY_S16, 6, 3, fine), matrix(ASSAY_S16, 3, 2, coarse)}},
        .residue = matrix(ASSAY_S16, 3, 2, residue)};
    laplacian_pyramid_reference(&op);
    ck_assert_mem_eq(fine[0], ((int16_t[]){-51, 121, -47, -86, 149, -14}), sizeof fine[0]);
    ck_assert_mem_eq(coarse, ((int16_t[]){-7, -6, 4, 4, -4, 10}), sizeof coarse);
    ck_assert_mem_eq(residue, ((int16_t[]){86, 92, 100, 90, 96, 103}), sizeof residue);
}
END_TEST

// Columns 1, 3, ... 19 are kept, of which 3 to 17 are defined; and rows 0, 2, ... 20, of which 2 to
// 18 are. The next blur is defined from 3 to 6 of 10, and from 3 to 7 of 11.
START_TEST(a_rim_holds_the_pixels_that_see_the_border) {
    const AssayShape shape = {20, 21, 1, 1};
    const AssayPad first = gaussian_rim(shape, (Border){BORDER_UNDEFINED}, 1);
    const AssayPad second = gaussian_rim(shape, (Border){BORDER_UNDEFINED}, 2);
    const AssayPad none = gaussian_rim(shape, (Border){BORDER_REPLICATE}, 2);
    ck_assert_mem_eq(&first, (&(AssayPad){1, 1, 1, 1}), sizeof first);
    ck_assert_mem_eq(&second, (&(AssayPad){1, 2, 2, 2}), sizeof second);
    ck_assert_mem_eq(&none, &(AssayPad){0}, sizeof none);
}
END_TEST

// Five pixels take those at 0.3, 0.9, 1.5, 2.1 and 2.7 of three. The third sum saturates.
START_TEST(reconstruction_enlarges_from_the_centre_and_saturates) {
    const LaplacianReconstruct op = {
        .levels = 2,
        .src = {{matrix(ASSAY_S16, 5, 1, (int16_t[]){1, 2, 3, -32700, -32767}),
                 matrix(ASSAY_S16, 3, 1, (int16_t[]){10, -20, 30000})}},
        .residue = matrix(ASSAY_S16, 3, 1, (int16_t[]){100, 50, 30000})};
    const double expected[] = {111, 112, 33, 67, 0};
    for (int x = 0; x < 5; x++)
        ck_assert_double_eq(laplacian_reconstruct_element(&op, 0, (AssayPoint){x}), expected[x]);
}
END_TEST

typedef struct {
    float x, y;
    uint8_t tracked;
} Track;

static Track follow(OpticalFlow op, void *before, void *after, float x, float y) {
    float moved[2];
    uint8_t tracked;
    op.count = 1;
    op.before = matrix(ASSAY_U8, op.shape.width, op.shape.height, before);
    op.after = matrix(ASSAY_U8, op.shape.width, op.shape.height, after);
    op.points = matrix(ASSAY_F32, 2, 1, (float[]){x, y});
    op.dst = matrix(ASSAY_F32, 2, 1, moved);
    op.tracked = matrix(ASSAY_U8, 1, 1, &tracked);
    optical_flow_reference(&op);
    return (Track){moved[0], moved[1], tracked};
}

// 4xy is bilinear, so its samples and gradients are exact. Moved right by 1/4 it loses y, which is
// a quarter of its gradient along x.
START_TEST(one_step_solves_a_bilinear_image) {
    uint8_t before[8][8];
    uint8_t after[8][8];
    for (int y = 0; y < 8; y++) {
        for (int x = 0; x < 8; x++) {
            before[y][x] = (uint8_t)(8 + 4 * x * y);
            after[y][x] = (uint8_t)(before[y][x] - y);
        }
    }
    const OpticalFlow op = {.shape = {8, 8, 1, 1}, .levels = 1, .window = 3, .iterations = 1};
    const Track track = follow(op, before, after, 3, 3.5F);
    ck_assert(track.tracked && track.x == 3.25F && track.y == 3.5F);
    ck_assert(follow(op, before, after, 5.99F, 3).tracked);
    ck_assert(!follow(op, before, after, 6, 3).tracked);
    ck_assert(!follow(op, before, after, 3, 0.99F).tracked);
    ck_assert(!follow(op, before, after, NAN, 3).tracked);
}
END_TEST

START_TEST(a_point_on_a_straight_edge_is_lost_and_stays_put) {
    uint8_t edge[8][8];
    for (int i = 0; i < 64; i++)
        edge[i / 8][i % 8] = i % 8 < 4 ? 0 : 255;
    const OpticalFlow op = {.shape = {8, 8, 1, 1}, .levels = 1, .window = 3, .iterations = 5};
    const Track track = follow(op, edge, edge, 3.3F, 4);
    ck_assert(!track.tracked && track.x == 3.3F && track.y == 4);
}
END_TEST

START_TEST(flow_recovers_a_known_motion) {
    enum { SIDE = 160 };
    static uint8_t frames[2][SIDE * SIDE];
    const float right = 8.3F;
    const float down = -6.6F;
    for (int i = 0; i < 2; i++) {
        const AssayTensor frame = matrix(ASSAY_U8, SIDE, SIDE, frames[i]);
        assay_draw_moved_scene(&frame, &(AssayRandom){1}, i * right, i * down);
    }
    const OpticalFlow op = {
        .shape = {SIDE, SIDE, 1, 1}, .levels = 3, .window = 21, .iterations = 30, .epsilon = 1e-4F};
    for (int y = 55; y <= 100; y += 15) {
        for (int x = 55; x <= 100; x += 15) {
            const Track track = follow(op, frames[0], frames[1], x, y);
            ck_assert(track.tracked);
            ck_assert_float_eq_tol(track.x, x + right, 0.1F);
            ck_assert_float_eq_tol(track.y, y + down, 0.1F);
        }
    }
}
END_TEST

SUITE("pyramids", gaussian_levels_keep_centred_pixels, laplacian_levels_are_less_their_own_blur,
      a_rim_holds_the_pixels_that_see_the_border,
      reconstruction_enlarges_from_the_centre_and_saturates, one_step_solves_a_bilinear_image,
      a_point_on_a_straight_edge_is_lost_and_stays_put, flow_recovers_a_known_motion)
