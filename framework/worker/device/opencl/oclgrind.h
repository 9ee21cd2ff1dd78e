// Oclgrind reports races and bad accesses only in its log, so the worker reads that.
#ifndef ASSAY_WORKER_DEVICE_OPENCL_OCLGRIND_H
#define ASSAY_WORKER_DEVICE_OPENCL_OCLGRIND_H

// Must come before an OpenCL context is made.
void oclgrind_capture_log(void);

// Reports the first new entry of the log as a problem, and skips the rest.
void oclgrind_check_log(void);

#endif
