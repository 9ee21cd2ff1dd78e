#include "benchmark/runner/statistics.h"

#include "tests/unit/suites.h"

#include <assay/random.h>

#include <math.h>

// From the published tables of the sign test.
START_TEST(ranks_agree_with_the_sign_test) {
    ck_assert_int_eq(median_rank(5, 0.05), 0);
    ck_assert_int_eq(median_rank(6, 0.05), 1);
    ck_assert_int_eq(median_rank(9, 0.05), 2);
    ck_assert_int_eq(median_rank(20, 0.05), 6);
    ck_assert_int_eq(median_rank(20, 0.01), 4);
    ck_assert_int_eq(median_rank(100, 0.05), 40);
    ck_assert_int_eq(median_rank(10000, 0.05), 4902);
}
END_TEST

enum { TRIALS = 2000, GROUPS = 9, EACH = 12, COUNT = GROUPS * EACH };

// How often the interval misses 0, for heavy-tailed values whose groups have biases of this size.
static int count_misses(double bias, bool grouped) {
    AssayRandom random = {1};
    int misses = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double values[COUNT];
        int groups[COUNT];
        double shift = 0;
        for (int i = 0; i < COUNT; i++) {
            shift = i % EACH ? shift : assay_random_real(&random, -bias, bias);
            groups[i] = i / EACH;
            values[i] = shift + tan(assay_random_real(&random, -1.57, 1.57));
        }
        const Interval interval = grouped ? grouped_interval(values, groups, COUNT, 0.05)
                                          : median_interval(values, COUNT, 0.05);
        misses += interval.low > 0 || interval.high < 0;
    }
    return misses;
}

START_TEST(intervals_cover_the_median_without_being_too_wide) {
    const int misses = count_misses(0, false);
    ck_assert_int_le(misses, TRIALS * 6 / 100);
    ck_assert_int_ge(misses, TRIALS * 2 / 100);
}
END_TEST

START_TEST(only_grouping_covers_a_bias_that_comes_with_each_group) {
    ck_assert_int_ge(count_misses(10, false), TRIALS * 25 / 100);
    ck_assert_int_le(count_misses(10, true), TRIALS * 6 / 100);
}
END_TEST

START_TEST(too_few_values_are_all_spanned) {
    const Interval interval = median_interval((double[]){4, 1, 9, 2}, 4, 0.05);
    ck_assert_double_eq(interval.middle, 3);
    ck_assert_double_eq(interval.low, 1);
    ck_assert_double_eq(interval.high, 9);
}
END_TEST

SUITE("statistics", ranks_agree_with_the_sign_test,
      intervals_cover_the_median_without_being_too_wide,
      only_grouping_covers_a_bias_that_comes_with_each_group, too_few_values_are_all_spanned)
