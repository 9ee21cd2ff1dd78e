// GLSL ES leaves rounding, NaN and subnormal numbers to the device, and has no query for them. So a
// shader tries them.
#ifndef ASSAY_WORKER_DEVICE_GLES_ARITHMETIC_H
#define ASSAY_WORKER_DEVICE_GLES_ARITHMETIC_H

#include "worker/device/device.h"

Arithmetic gles_try_arithmetic(void);

#endif
