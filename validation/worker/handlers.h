#ifndef ASSAY_VALIDATION_HANDLERS_H
#define ASSAY_VALIDATION_HANDLERS_H

#include "worker/serve.h"

extern const Handler VALIDATION_HANDLERS[];

#endif
