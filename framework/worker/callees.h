// Checks the calls that a manifest's C makes into a kernel; see core/glue.h.
#ifndef ASSAY_WORKER_CALLEES_H
#define ASSAY_WORKER_CALLEES_H

#include "core/glue.h"

void callees_connect(AssayGlue *glue);

#endif
