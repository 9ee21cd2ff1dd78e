// Makes a problem of what NVIDIA's compute-sanitizer reports, when the worker runs under it.
#ifndef ASSAY_WORKER_DEVICE_CUDA_SANITIZER_H
#define ASSAY_WORKER_DEVICE_CUDA_SANITIZER_H

#include <stdbool.h>

// Returns whether there is one.
bool sanitizer_open_log(void);

// What it has said since the last call, to be freed; or NULL. The device must have finished.
char *sanitizer_take_report(void);

#endif
