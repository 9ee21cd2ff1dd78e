#ifndef ASSAY_TESTS_SUITES_H
#define ASSAY_TESTS_SUITES_H

#include <check.h>

// A suite of one case that holds these tests. The list ends with NULL.
Suite *suite_of(const char *name, const TTest *const *tests);

Suite *compare_suite(void);
Suite *expression_suite(void);
Suite *params_suite(void);
Suite *references_suite(void);
Suite *statistics_suite(void);
Suite *tensor_suite(void);
Suite *wire_suite(void);

#endif
