// Known answers of Phase and the HOG operators, and the comparison of angles.
#include "reference/hog_descriptor.h"
#include "reference/hog_multi_detection.h"
#include "tests/unit/suites.h"
#include "validation/worker/compare.h"

static double angle_of(PhaseAngles angles, int16_t dx, int16_t dy) {
    const Phase op = {
        .angles = angles, .dx = matrix(ASSAY_S16, 1, 1, &dx), .dy = matrix(ASSAY_S16, 1, 1, &dy)};
    return phase_element(&op, 2, (AssayPoint){0});
}

START_TEST(phase_runs_from_x_towards_y) {
    ck_assert_double_eq(angle_of(PHASE_SIGNED, 0, 0), 0);
    ck_assert_double_eq_tol(angle_of(PHASE_SIGNED, 3, 3), 32, 1e-9);
    ck_assert_double_eq_tol(angle_of(PHASE_SIGNED, -32768, 0), 128, 1e-9);
    ck_assert_double_eq_tol(angle_of(PHASE_SIGNED, 0, -5), 192, 1e-9);
    ck_assert_double_eq_tol(angle_of(PHASE_SIGNED, 1000, -1), -0.040744, 1e-6);
    ck_assert_double_eq_tol(angle_of(PHASE_UNSIGNED, -3, -4), 53.130102, 1e-6);
    ck_assert_double_eq_tol(angle_of(PHASE_UNSIGNED, 1, -1), 135, 1e-9);
    ck_assert_double_eq(angle_of(PHASE_UNSIGNED, -1, 0), 0);
}
END_TEST

static bool is_within_one(int period, double expected, uint8_t actual) {
    uint8_t rounded = (uint8_t)assay_round_to(ASSAY_U8, expected);
    float bound = 1;
    DataSet set = {.tensors = {matrix(ASSAY_U8, 1, 1, &rounded)},
                   .answers = {{1, NULL, &expected, {&bound}}}};
    set.tensors[0].period = period;
    const AssayTensor output = matrix(ASSAY_U8, 1, 1, &actual);
    return compare_output(&set, 0, &output, (Tolerance){0}, NULL, NULL).wrong == 0;
}

START_TEST(angles_are_compared_round_the_circle) {
    ck_assert(is_within_one(256, 255.25, 0));
    ck_assert(!is_within_one(256, 254.75, 0));
    ck_assert(is_within_one(256, -0.25, 255));
    ck_assert(!is_within_one(256, -0.25, 1));
    ck_assert(!is_within_one(256, 0.25, 255));
    ck_assert(!is_within_one(256, 0, 128));
    ck_assert(is_within_one(180, 0.25, 180));
    ck_assert(is_within_one(180, 179.25, 0));
    ck_assert(!is_within_one(180, 0.25, 181));
    ck_assert(!is_within_one(0, 255.25, 0));
}
END_TEST

// Every gradient is (3, 4): 53.13 degrees, so 0.8435 of the 20 go to bin 3 and the rest to bin 4.
START_TEST(a_vote_is_split_and_normalised) {
    static const double EXPECTED[][2] = {[HOG_L2] = {0.934215, 0.173338},
                                         [HOG_L2HYS] = {0.752836, 0.652474},
                                         [HOG_L1] = {3.140259, 0.582655}};
    for (HogNorm norm = HOG_L2; norm <= HOG_L1; norm++) {
        double dst[9];
        const HogDescriptor op = {{2, 2, 1, 1},
                                  {{2, 2}, {1, 1}, {1, 1}, 9, PHASE_UNSIGNED, norm, 0.2F},
                                  {BORDER_REPLICATE},
                                  matrix(ASSAY_U8, 2, 2, (uint8_t[]){0, 3, 4, 7}),
                                  matrix(ASSAY_F64, 9, 1, dst)};
        hog_descriptor_reference(&op);
        for (int i = 0; i < 9; i++)
            ck_assert_double_eq_tol(dst[i], i == 3 || i == 4 ? EXPECTED[norm][i - 3] : 0, 1e-5);
    }
}
END_TEST

START_TEST(a_block_holds_its_cells_row_by_row) {
    // From NumPy.
    static const double SECOND_BLOCK[] = {0.046662, 0.354269, 0.125008, 0.337537,
                                          0.354269, 0.354269, 0.354269, 0.056325,
                                          0.354269, 0.241040, 0.226103, 0.354269};
    uint8_t src[24];
    for (int i = 0; i < 24; i++)
        src[i] = (uint8_t)(7 * i * i % 251);
    double dst[24];
    const HogDescriptor op = {{6, 4, 1, 1},
                              {{2, 2}, {2, 2}, {1, 1}, 3, PHASE_SIGNED, HOG_L2HYS, 0.25F},
                              {BORDER_CONSTANT, 9},
                              matrix(ASSAY_U8, 6, 4, src),
                              matrix(ASSAY_F64, 24, 1, dst)};
    hog_descriptor_reference(&op);
    for (int i = 0; i < 12; i++)
        ck_assert_double_eq_tol(dst[12 + i], SECOND_BLOCK[i], 1e-6);
}
END_TEST

enum { ROW = 10 };

// For each x: Surely in, Barely in, barely out (b), or not listed.
typedef struct {
    AssayList list;
    char marks[ROW + 1];
    double scores[ROW];
} Found;

static void mark(AssayList *list, const AssayEntry *entry) {
    Found *found = (Found *)list;
    found->marks[(int)entry->fields[HOG_X]] = "SBb"[entry->certainty];
    found->scores[(int)entry->fields[HOG_X]] = entry->fields[HOG_SCORE];
}

// Each pixel is a window. The gradients' lengths n are 9 16 25 0 36 36 16 0 4 6, and a score is
// n / (sqrt(n) + 0.2) - 1.
static Found detect(void (*reference)(const void *, int, AssayList *), float threshold,
                    int min_distance) {
    uint8_t src[ROW] = {100, 109, 116, 134, 116, 98, 80, 82, 80, 86};
    float weights[] = {0.5F, 1.5F, -1};
    const HogModel model = {{{1, 1}, {1, 1}, {1, 1}, 2, PHASE_UNSIGNED, HOG_L1},
                            {1, 1},
                            {1, 1},
                            matrix(ASSAY_F32, 3, 1, weights)};
    const HogDetector op = {{ROW, 1, 1, 1},
                            1,
                            {model},
                            threshold,
                            min_distance,
                            .border = {BORDER_REPLICATE},
                            .src = matrix(ASSAY_U8, ROW, 1, src)};
    Found found = {{mark, .wants_bounds = true}, ".........."};
    reference(&op, 0, &found.list);
    return found;
}

START_TEST(only_a_window_at_the_threshold_is_in_doubt) {
    const Found found = detect(hog_detector_list, 1.8125F + 1e-6F, 0);
    ck_assert_str_eq(found.marks, "bSS.SSS...");
    ck_assert_double_eq_tol(found.scores[0], 1.8125, 1e-9);
    ck_assert_double_eq_tol(found.scores[2], 3.807692, 1e-6);
    ck_assert_str_eq(detect(hog_detector_list, 1.8125F - 1e-6F, 0).marks, "BSS.SSS...");
}
END_TEST

// The dropped 16 does not drop the 9. The tie of 36s leaves the next 16 in doubt too.
START_TEST(suppression_is_greedy_and_carries_doubt) {
    ck_assert_str_eq(detect(hog_multi_detection_list, 0, 1).marks, "SSS.SSS.SS");
    ck_assert_str_eq(detect(hog_multi_detection_list, 0, 2).marks, "S.S.BbB..S");
}
END_TEST

SUITE("orientations", phase_runs_from_x_towards_y, angles_are_compared_round_the_circle,
      a_vote_is_split_and_normalised, a_block_holds_its_cells_row_by_row,
      only_a_window_at_the_threshold_is_in_doubt, suppression_is_greedy_and_carries_doubt)
