// Feeds the comparison damaged outputs, to prove that a fixture can fail.
#ifndef ASSAY_VALIDATION_SELF_CHECK_H
#define ASSAY_VALIDATION_SELF_CHECK_H

#include "validation/requests.h"
#include "validation/worker/study.h"

Damages self_check(Study *study);

#endif
