#include "validation/worker/compare.h"

#include "tests/unit/suites.h"

#include <math.h>

// Compares one F32 element.
static Comparison judge(double expected, float bound, float actual) {
    float rounded = (float)expected;
    DataSet set = {.tensors = {assay_tensor(ASSAY_F32, (AssayShape){1, 1, 1, 1})},
                   .answers = {{1, NULL, &expected, {&bound}}}};
    set.tensors[0].data = &rounded;
    AssayTensor output = set.tensors[0];
    output.data = &actual;
    return compare_output(&set, 0, &output, (Tolerance){0}, NULL, NULL);
}

START_TEST(an_error_passes_up_to_its_bound) {
    ck_assert_uint_eq(judge(1, 0.5F, 1.5F).wrong, 0);
    ck_assert_uint_eq(judge(1, 0.5F, nextafterf(1.5F, 2)).wrong, 1);
    ck_assert_double_eq(judge(1, 0.5F, 0.875F).bound_used, 0.25);
    ck_assert_uint_eq(judge(1, 0, nextafterf(1, 2)).wrong, 1);
}
END_TEST

START_TEST(nan_and_infinity_pass_only_where_they_are_expected) {
    ck_assert_uint_eq(judge(1, 1e30F, NAN).wrong, 1);
    ck_assert_uint_eq(judge(1, 1e30F, INFINITY).wrong, 1);
    ck_assert_uint_eq(judge(NAN, 0, 1).wrong, 1);
    ck_assert_uint_eq(judge(NAN, 0, NAN).wrong, 0);
    ck_assert_uint_eq(judge(INFINITY, 0, INFINITY).wrong, 0);
    ck_assert_uint_eq(judge(INFINITY, 0, -INFINITY).wrong, 1);
}
END_TEST

START_TEST(a_sum_of_small_integers_gets_no_tolerance) {
    ck_assert_double_eq(assay_sum_bound(ASSAY_DATA_INTEGERS, 1000, 16000), 0);
    ck_assert_double_gt(assay_sum_bound(ASSAY_DATA_INTEGERS, 2e6, 3e7), 0);
    ck_assert_double_lt(assay_sum_bound(ASSAY_DATA_INDEPENDENT, 1000, 1),
                        assay_sum_bound(ASSAY_DATA_ARBITRARY, 1000, 1));
}
END_TEST

SUITE("compare", an_error_passes_up_to_its_bound,
      nan_and_infinity_pass_only_where_they_are_expected, a_sum_of_small_integers_gets_no_tolerance)
