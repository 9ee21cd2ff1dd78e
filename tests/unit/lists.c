#include "validation/worker/list_compare.h"

#include "tests/unit/suites.h"

#include <math.h>

// Entries of x and a score. The second and the third are in doubt.
static const ListAnswer ANSWER = {
    .counter = 1,
    .columns = 2,
    .keys = 1,
    .count = 4,
    .sure = 2,
    .fields = (double[]){1, 10, 2, 20, 3, 30, 4, 40},
    .bounds = (float[]){0, 0.5F, 0, 0.5F, 0, 0.5F, 0, 0},
    .certainties = (uint8_t[]){ASSAY_SURELY_IN, ASSAY_BARELY_IN, ASSAY_BARELY_OUT, ASSAY_SURELY_IN},
};

static ListFaults judge(float *rows, int capacity, uint32_t count) {
    const AssayTensor outputs[] = {matrix(ASSAY_F32, 2, capacity, rows),
                                   matrix(ASSAY_U32, 1, 1, &count)};
    return list_compare(&ANSWER, outputs, (Tolerance){0});
}

START_TEST(order_and_doubtful_entries_do_not_matter) {
    float rows[] = {4, 40, 1, 10.25F, 3, 30, 2, 20, NAN, NAN};
    for (uint32_t count = 2; count <= 4; count++)
        ck_assert_uint_eq(judge(rows, 5, count).comparison.wrong, 0);
    ck_assert_double_eq(judge(rows, 5, 2).comparison.bound_used, 0.5);
}
END_TEST

START_TEST(each_fault_is_named) {
    ck_assert_uint_eq(judge((float[]){1, 10, 2, 20}, 2, 2).entries[ENTRY_MISSING].first[0], 4);
    ck_assert_uint_eq(judge((float[]){1, 10, 4, 40, 5, 50}, 3, 3).entries[ENTRY_EXTRA].count, 1);
    ck_assert_uint_eq(judge((float[]){1, 10, 4, 40, 1, 10}, 3, 3).entries[ENTRY_REPEATED].count, 1);
    ck_assert_uint_eq(judge((float[]){1, 11, 4, 40.25F}, 2, 2).entries[ENTRY_OFF].count, 2);
    ck_assert_uint_eq(judge((float[]){1, NAN, 4, 40}, 2, 2).entries[ENTRY_OFF].count, 1);
    ck_assert_uint_eq(judge((float[]){NAN, 10, 4, 40}, 2, 2).entries[ENTRY_EXTRA].count, 1);
}
END_TEST

START_TEST(a_full_list_holds_any_entries_but_counts_them_all) {
    float rows[] = {3, 30};
    ck_assert_uint_eq(judge(rows, 1, 3).comparison.wrong, 0);
    ck_assert_uint_gt(judge(rows, 1, 1).comparison.wrong, 0);
    ck_assert_uint_gt(judge(rows, 1, 5).comparison.wrong, 0);
    ck_assert_uint_gt(judge((float[]){7, 30}, 1, 3).comparison.wrong, 0);
}
END_TEST

START_TEST(rows_sort_by_their_last_key_first) {
    int32_t rows[] = {5, 2, 9, 1, 4, 2};
    const AssayTensor list = matrix(ASSAY_S32, 2, 3, rows);
    list_sort(&list, 2);
    ck_assert_mem_eq(rows, ((int32_t[]){9, 1, 4, 2, 5, 2}), sizeof rows);
}
END_TEST

SUITE("lists", order_and_doubtful_entries_do_not_matter, each_fault_is_named,
      a_full_list_holds_any_entries_but_counts_them_all, rows_sort_by_their_last_key_first)
