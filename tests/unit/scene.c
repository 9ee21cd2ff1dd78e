#include "tests/unit/suites.h"

#include <assay/image.h>

#include <stdlib.h>

enum { SIDE = 64 };

static void draw(uint8_t pixels[SIDE][SIDE], uint64_t seed, double right, double down) {
    const AssayTensor image = matrix(ASSAY_U8, SIDE, SIDE, pixels);
    assay_draw_moved_scene(&image, &(AssayRandom){seed}, right, down);
}

START_TEST(a_scene_moves_as_told) {
    uint8_t still[SIDE][SIDE];
    uint8_t moved[SIDE][SIDE];
    draw(still, 1, 0, 0);
    draw(moved, 1, 3, 2);
    for (int y = 2; y < SIDE; y++)
        ck_assert_mem_eq(&moved[y][3], &still[y - 2][0], SIDE - 3);
    draw(moved, 2, 0, 0);
    ck_assert_mem_ne(moved, still, sizeof still);
}
END_TEST

START_TEST(a_scene_is_mostly_smooth_with_some_sharp_edges) {
    uint8_t pixels[SIDE][SIDE];
    for (uint64_t seed = 0; seed < 20; seed++) {
        draw(pixels, seed, 0, 0);
        int steep = 0;
        for (int y = 0; y < SIDE; y++)
            for (int x = 1; x < SIDE; x++)
                steep += abs(pixels[y][x] - pixels[y][x - 1]) > 30;
        ck_assert_int_gt(steep, 10);
        ck_assert_int_lt(steep, SIDE * SIDE / 8);
    }
}
END_TEST

SUITE("scene", a_scene_moves_as_told, a_scene_is_mostly_smooth_with_some_sharp_edges)
