// NVRTC has no headers of the host's, though it has most of what kernels include them for.
#ifndef ASSAY_WORKER_DEVICE_CUDA_STAND_IN_HEADERS_H
#define ASSAY_WORKER_DEVICE_CUDA_STAND_IN_HEADERS_H

typedef struct {
    const char *const *names, *const *texts;
    int count;
} StandInHeaders;

StandInHeaders stand_in_headers(void);

#endif
