// Asks NVML how fast the GPU runs. It changes no setting.
#ifndef ASSAY_WORKER_DEVICE_CUDA_CLOCK_H
#define ASSAY_WORKER_DEVICE_CUDA_CLOCK_H

#include "worker/device/device.h"

// It is empty without NVML.
DeviceClock cuda_read_clock(void);

#endif
