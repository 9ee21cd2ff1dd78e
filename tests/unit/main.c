#include "tests/unit/suites.h"

#include <stdlib.h>

Suite *suite_of(const char *name, const TTest *const *tests) {
    Suite *suite = suite_create(name);
    TCase *test_case = tcase_create(name);
    tcase_set_timeout(test_case, 120);
    for (; *tests; tests++)
        tcase_add_test(test_case, *tests);
    suite_add_tcase(suite, test_case);
    return suite;
}

int main(void) {
    SRunner *runner = srunner_create(compare_suite());
    srunner_add_suite(runner, all_elements_suite());
    srunner_add_suite(runner, calls_suite());
    srunner_add_suite(runner, tables_suite());
    srunner_add_suite(runner, colours_suite());
    srunner_add_suite(runner, detectors_suite());
    srunner_add_suite(runner, convolutions_suite());
    srunner_add_suite(runner, expression_suite());
    srunner_add_suite(runner, filters_suite());
    srunner_add_suite(runner, layers_suite());
    srunner_add_suite(runner, lists_suite());
    srunner_add_suite(runner, orientations_suite());
    srunner_add_suite(runner, params_suite());
    srunner_add_suite(runner, pixels_suite());
    srunner_add_suite(runner, products_suite());
    srunner_add_suite(runner, pyramids_suite());
    srunner_add_suite(runner, rearrangements_suite());
    srunner_add_suite(runner, references_suite());
    srunner_add_suite(runner, scene_suite());
    srunner_add_suite(runner, sizes_suite());
    srunner_add_suite(runner, statistics_suite());
    srunner_add_suite(runner, tensor_suite());
    srunner_add_suite(runner, warps_suite());
    srunner_add_suite(runner, wire_suite());
    srunner_run_all(runner, CK_NORMAL);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
