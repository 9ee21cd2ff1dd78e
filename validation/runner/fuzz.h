// Random valid parameters.
#ifndef ASSAY_VALIDATION_FUZZ_H
#define ASSAY_VALIDATION_FUZZ_H

#include "runner/cases/case.h"

// Each value is in its range; the operator may still refuse them together.
void fuzz_draw(const Operator *op, AssayRandom *random, Value *values);

void fuzz_draw_value(const AssayParam *param, AssayRandom *random, Value *value);

// Whether the case is small enough to be worth a fuzzer's time.
bool fuzz_accepts(const Plan *plan);

#endif
