// Known answers for the detectors of extremes, corners and edges, worked out from their
// definitions.
#include "reference/canny_edge.h"
#include "reference/fast_corners.h"
#include "reference/harris_corners.h"
#include "reference/min_max_location.h"
#include "tests/unit/suites.h"

typedef struct {
    AssayList list;
    int count;
    AssayEntry entries[8];
} Found;

static void note_entry(AssayList *list, const AssayEntry *entry) {
    Found *found = (Found *)list;
    ck_assert_int_lt(found->count, ASSAY_COUNT(found->entries));
    found->entries[found->count++] = *entry;
}

static Found find(void (*reference)(const void *, int, AssayList *), const void *op, int tensor) {
    Found found = {{note_entry, .wants_bounds = true}};
    reference(op, tensor, &found.list);
    return found;
}

static bool is_at(AssayEntry entry, int x, int y) {
    return entry.fields[0] == x && entry.fields[1] == y;
}

START_TEST(every_place_of_an_extreme_is_listed) {
    float values[] = {3, -0.0F, 7.5F, 1, 2, 0};
    const MinMaxLocation op = {{3, 2, 1, 1}, .src = matrix(ASSAY_F32, 3, 2, values)};
    ck_assert_double_eq(min_max_location_element(&op, MIN_VALUE, (AssayPoint){0}), 0);
    ck_assert_double_eq(min_max_location_element(&op, MAX_VALUE, (AssayPoint){0}), 7.5);
    const Found least = find(min_max_location_list, &op, MIN_LOCATIONS);
    ck_assert(least.count == 2 && is_at(least.entries[0], 1, 0) && is_at(least.entries[1], 2, 1));
    const Found most = find(min_max_location_list, &op, MAX_LOCATIONS);
    ck_assert(most.count == 1 && is_at(most.entries[0], 2, 0));
}
END_TEST

// The dark arc runs from the left, over the top, to the right. Its brightest pixel is 31 below.
START_TEST(fast_needs_nine_in_a_row) {
    // clang-format off
    uint8_t pixels[7][7] = {{99, 99, 10, 20, 30, 99, 99},
                            {99, 69, 99, 99, 99, 40, 99},
                            {60, 99, 99, 99, 99, 99, 50},
                            {55, 99, 99, 100, 99, 99, 5},
                            {99, 99, 99, 99, 99, 99, 99},
                            {99, 99, 99, 99, 99, 99, 99},
                            {99, 99, 99, 99, 99, 99, 99}};
    // clang-format on
    FastCorners op = {{7, 7, 1, 1}, .threshold = 10, .src = matrix(ASSAY_U8, 7, 7, pixels)};
    const Found found = find(fast_corners_list, &op, 0);
    ck_assert(found.count == 1 && is_at(found.entries[0], 3, 3));
    ck_assert_double_eq(found.entries[0].fields[CORNER_STRENGTH], 30);
    op.threshold = 30;
    ck_assert_int_eq(find(fast_corners_list, &op, 0).count, 1);
    op.threshold = 31;
    ck_assert_int_eq(find(fast_corners_list, &op, 0).count, 0);
    op.threshold = 10;
    pixels[3][6] = 200;
    ck_assert_int_eq(find(fast_corners_list, &op, 0).count, 0);
}
END_TEST

START_TEST(a_tie_in_suppression_goes_to_the_later_pixel) {
    uint8_t pixels[10][10] = {[4][5] = 200, [5][4] = 200};
    FastCorners op = {{10, 10, 1, 1}, .src = matrix(ASSAY_U8, 10, 10, pixels)};
    ck_assert_int_eq(find(fast_corners_list, &op, 0).count, 2);
    op.suppress = true;
    Found found = find(fast_corners_list, &op, 0);
    ck_assert(found.count == 1 && is_at(found.entries[0], 4, 5));
    pixels[4][5]++;
    found = find(fast_corners_list, &op, 0);
    ck_assert(found.count == 1 && is_at(found.entries[0], 5, 4));
}
END_TEST

// Round a dot of 255, dx^2 and dy^2 each add up to 12 * 255^2 and the scale is 1 / (12 * 255). So
// A = B = 1 / 12, C = 0, and the strength is (1 - 4 * Sensitivity) / 144. It grows as the fourth
// power of the dot.
START_TEST(harris_thins_greedily) {
    uint8_t pixels[7][17] = {[3] = {[3] = 255, [8] = 204, [13] = 153}};
    HarrisCorners op = {{17, 7, 1, 1},
                        3,
                        3,
                        .sensitivity = 0.125F,
                        .min_distance = 5,
                        .border = {BORDER_REPLICATE},
                        .src = matrix(ASSAY_U8, 17, 7, pixels)};
    Found found = find(harris_corners_list, &op, 0);
    ck_assert(found.count == 3 && is_at(found.entries[0], 3, 3) && is_at(found.entries[1], 8, 3));
    ck_assert_double_eq_tol(found.entries[0].fields[CORNER_STRENGTH], 1.0 / 288, 1e-15);
    ck_assert_double_eq_tol(found.entries[1].fields[CORNER_STRENGTH], 0.4096 / 288, 1e-15);
    op.min_distance = 5.5F;
    found = find(harris_corners_list, &op, 0);
    ck_assert(found.count == 2 && is_at(found.entries[1], 13, 3));
    ck_assert_int_eq(found.entries[1].certainty, ASSAY_SURELY_IN);
    op.threshold = 0.001F;
    ck_assert_int_eq(find(harris_corners_list, &op, 0).count, 1);

    // Either of two equal dots may win, and that decides the third.
    op.threshold = 0;
    pixels[3][8] = 255;
    found = find(harris_corners_list, &op, 0);
    ck_assert(found.count == 3 && is_at(found.entries[0], 8, 3));
    ck_assert_int_eq(found.entries[0].certainty, ASSAY_BARELY_IN);
    ck_assert_int_eq(found.entries[1].certainty, ASSAY_BARELY_OUT);
    ck_assert_int_eq(found.entries[2].certainty, ASSAY_BARELY_OUT);
}
END_TEST

// Down the middle column the gradients are (80, 0), (80, 0), (84, 8) and (92, 8).
START_TEST(canny_follows_a_ridge_from_its_strong_end) {
    static const struct {
        MagnitudeNorm norm;
        int low, high, first_row;
    } CASES[] = {{MAGNITUDE_L1, 79, 99, 0},
                 {MAGNITUDE_L1, 80, 99, 2},
                 {MAGNITUDE_L1, 0, 100, 4},
                 {MAGNITUDE_L2, 84, 91, 3},
                 {MAGNITUDE_L2, 0, 92, 4}};
    uint8_t pixels[4][5] = {
        {0, 0, 10, 20, 20}, {0, 0, 10, 20, 20}, {0, 0, 10, 20, 20}, {0, 0, 12, 24, 24}};
    uint8_t edges[4][5];
    for (int i = 0; i < ASSAY_COUNT(CASES); i++) {
        canny_edge_reference(&(CannyEdge){{5, 4, 1, 1},
                                          3,
                                          CASES[i].norm,
                                          CASES[i].low,
                                          CASES[i].high,
                                          {BORDER_REPLICATE},
                                          matrix(ASSAY_U8, 5, 4, pixels),
                                          matrix(ASSAY_U8, 5, 4, edges)});
        for (int y = 0; y < 4; y++)
            for (int x = 0; x < 5; x++)
                ck_assert_int_eq(edges[y][x], x == 2 && y >= CASES[i].first_row ? 255 : 0);
    }
}
END_TEST

// The magnitude is 240 on the diagonal. Beside it it is 160 on both sides, which tie.
START_TEST(canny_compares_across_a_diagonal) {
    uint8_t pixels[7][7];
    uint8_t edges[7][7];
    for (int y = 0; y < 7; y++)
        for (int x = 0; x < 7; x++)
            pixels[y][x] = (uint8_t)(20 * assay_clamp(x + y - 5, 0, 2));
    canny_edge_reference(&(CannyEdge){{7, 7, 1, 1},
                                      3,
                                      MAGNITUDE_L1,
                                      0,
                                      239,
                                      {BORDER_UNDEFINED},
                                      matrix(ASSAY_U8, 7, 7, pixels),
                                      matrix(ASSAY_U8, 7, 7, edges)});
    for (int y = 2; y < 5; y++)
        for (int x = 2; x < 5; x++)
            ck_assert_int_eq(edges[y][x], x + y == 6 ? 255 : 0);
}
END_TEST

SUITE("detectors", every_place_of_an_extreme_is_listed, fast_needs_nine_in_a_row,
      a_tie_in_suppression_goes_to_the_later_pixel, harris_thins_greedily,
      canny_follows_a_ridge_from_its_strong_end, canny_compares_across_a_diagonal)
