// MeanStdDev: the mean of all the elements of a U8 or F32 tensor, and their population standard
// deviation, sqrt(sum((src - mean)^2) / count). `mean` and `stddev` each hold one F32.
#ifndef ASSAY_REFERENCE_MEAN_STD_DEV_H
#define ASSAY_REFERENCE_MEAN_STD_DEV_H

#include <assay/operator.h>

typedef struct {
    AssayShape shape;
    AssayType type;
    AssayTensor src, mean, stddev;
} MeanStdDev;

// Places in the fixture's list of tensors.
enum { MEAN_STD_DEV_SRC, MEAN_STD_DEV_MEAN, MEAN_STD_DEV_STDDEV };

double mean_std_dev_element(const void *args, int tensor, AssayPoint at);
double mean_std_dev_bound(const void *args, const AssayElement *element);

#endif
