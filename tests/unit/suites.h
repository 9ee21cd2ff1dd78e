#ifndef ASSAY_TESTS_SUITES_H
#define ASSAY_TESTS_SUITES_H

#include <assay/tensor.h>

#include <check.h>

// A suite of one case that holds these tests. The list ends with NULL.
Suite *suite_of(const char *name, const TTest *const *tests);

static inline AssayTensor matrix(AssayType type, int width, int height, void *data) {
    AssayTensor tensor = assay_tensor(type, (AssayShape){width, height, 1, 1});
    tensor.data = data;
    return tensor;
}

Suite *all_elements_suite(void);
Suite *calls_suite(void);
Suite *tables_suite(void);
Suite *colours_suite(void);
Suite *compare_suite(void);
Suite *detectors_suite(void);
Suite *convolutions_suite(void);
Suite *expression_suite(void);
Suite *filters_suite(void);
Suite *layers_suite(void);
Suite *lists_suite(void);
Suite *orientations_suite(void);
Suite *params_suite(void);
Suite *pixels_suite(void);
Suite *products_suite(void);
Suite *pyramids_suite(void);
Suite *rearrangements_suite(void);
Suite *references_suite(void);
Suite *scene_suite(void);
Suite *sizes_suite(void);
Suite *statistics_suite(void);
Suite *tensor_suite(void);
Suite *warps_suite(void);
Suite *wire_suite(void);

#endif
