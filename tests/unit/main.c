#include "tests/unit/suites.h"

#include <stdlib.h>

static SRunner *runner;

void add_case(const char *name, TCase *test_case) {
    Suite *suite = suite_create(name);
    tcase_set_timeout(test_case, 120);
    suite_add_tcase(suite, test_case);
    if (!runner)
        runner = srunner_create(NULL);
    srunner_add_suite(runner, suite);
}

void add_suite(const char *name, const TTest *const *tests) {
    TCase *test_case = tcase_create(name);
    for (; *tests; tests++)
        tcase_add_test(test_case, *tests);
    add_case(name, test_case);
}

int main(void) {
    srunner_run_all(runner, CK_NORMAL);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
