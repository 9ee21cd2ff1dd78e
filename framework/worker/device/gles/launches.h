// A shader with all that one launch gives it. These are as in DeviceCalls.
#ifndef ASSAY_WORKER_DEVICE_GLES_LAUNCHES_H
#define ASSAY_WORKER_DEVICE_GLES_LAUNCHES_H

#include "worker/device/device.h"

void *gles_bind(const Launch *launch);
void gles_unbind(void *handle);
void gles_enqueue(void *handle, bool stamped);

#endif
