// GLSL leaves rounding, NaN and subnormal numbers to the device, and has no query for them. So a
// shader tries them.
#ifndef ASSAY_WORKER_DEVICE_GLSL_ARITHMETIC_H
#define ASSAY_WORKER_DEVICE_GLSL_ARITHMETIC_H

#include "worker/device/device.h"

// The device must have its `calls`.
Arithmetic glsl_try_arithmetic(const Device *device);

#endif
