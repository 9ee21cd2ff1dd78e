// Feeds the comparison damaged outputs, to prove that a fixture can fail.
#ifndef ASSAY_VALIDATION_SELF_CHECK_H
#define ASSAY_VALIDATION_SELF_CHECK_H

#include "validation/requests.h"
#include "validation/worker/test_case.h"

Damages self_check(TestCase *test_case);

#endif
