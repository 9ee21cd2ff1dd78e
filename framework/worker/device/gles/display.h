// Finds GPUs through EGL, and makes contexts that have no window.
#ifndef ASSAY_WORKER_DEVICE_GLES_DISPLAY_H
#define ASSAY_WORKER_DEVICE_GLES_DISPLAY_H

#include "worker/device/devices.h"

// Lists EGL's devices. If none is a GPU, it goes on to those of GBM and to the default display.
int gles_list_displays(DeviceOffer offers[MAX_OFFERS]);

// Makes an ES 3.1 context current on an offer's handle.
bool gles_make_context(void *display);

#endif
