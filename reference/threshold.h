// Threshold: dst = TrueValue where src passes a test, and FalseValue elsewhere. Both are U8.
//
//   Rule    test
//   BINARY  src > Threshold
//   RANGE   Threshold <= src <= Upper, which nothing passes if Upper is the smaller
#ifndef ASSAY_REFERENCE_THRESHOLD_H
#define ASSAY_REFERENCE_THRESHOLD_H

#include <assay/tensor.h>

typedef enum { THRESHOLD_BINARY, THRESHOLD_RANGE } ThresholdRule;

typedef struct {
    AssayShape shape;
    ThresholdRule rule;
    int threshold, upper;
    int true_value, false_value;
    AssayTensor src, dst;
} Threshold;

double threshold_element(const void *args, int tensor, AssayPoint at);

#endif
