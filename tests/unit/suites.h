#ifndef ASSAY_TESTS_SUITES_H
#define ASSAY_TESTS_SUITES_H

#include <assay/module.h>
#include <assay/tensor.h>

#include <check.h>

// Each adds a suite of one case. A list of tests ends with NULL.
void add_case(const char *name, TCase *test_case);
void add_suite(const char *name, const TTest *const *tests);

// Each file of tests ends with this, and needs no line anywhere else.
#define SUITE(name, ...)                                       \
    ASSAY_ON_LOAD(add_own_suite) {                             \
        add_suite(name, (const TTest *[]){__VA_ARGS__, NULL}); \
    }

static inline AssayTensor matrix(AssayType type, int width, int height, void *data) {
    AssayTensor tensor = assay_tensor(type, (AssayShape){width, height, 1, 1});
    tensor.data = data;
    return tensor;
}

#endif
