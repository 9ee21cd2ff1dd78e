// Whether this worker runs under an emulator, where times mean nothing.
#ifndef ASSAY_WORKER_EMULATION_H
#define ASSAY_WORKER_EMULATION_H

#include <stdbool.h>

bool emulation_active(void);

#endif
