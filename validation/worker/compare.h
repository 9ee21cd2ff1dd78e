// Compares an output with its answer, element by element.
#ifndef ASSAY_VALIDATION_COMPARE_H
#define ASSAY_VALIDATION_COMPARE_H

#include "validation/worker/answers.h"

// Allows abs + rel * |expected| where that is more than the operator's error model does.
typedef struct {
    double abs, rel;
    int model;
} Tolerance;

typedef struct {
    AssayPoint at;
    double expected, actual, bound;
} WrongElement;

typedef void WrongVisitor(void *context, const WrongElement *wrong);

typedef struct {
    size_t checked, wrong;
    double bound_used; // the worst error over its bound, among the elements that have one
} Comparison;

// The bound, or the tolerance's if that is more.
double tolerance_loosen(Tolerance tolerance, double expected, double bound);

// Judges outputs[index]. `visit`, if given, is called for each wrong element, in dense order; but
// not for a list, which is judged whole with its counter.
Comparison compare_output(const DataSet *set, int index, const AssayTensor *outputs,
                          Tolerance tolerance, WrongVisitor *visit, void *context);

#endif
