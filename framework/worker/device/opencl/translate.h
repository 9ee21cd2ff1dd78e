// Makes OpenCL C of a source that all languages share. The dialect's macros do most of that, and
// this does what no macro can. It keeps each line where it was.
//
// OpenCL C has no variables outside functions. So the arguments and the `shared` variables go into
// a struct, which each function takes and unpacks. Constructors become casts or compound literals.
#ifndef ASSAY_WORKER_DEVICE_OPENCL_TRANSLATE_H
#define ASSAY_WORKER_DEVICE_OPENCL_TRANSLATE_H

#include "worker/device/device.h"

// The launch's dialect, then `body`, then a kernel that calls its main(). To be freed.
char *translate_to_opencl(const Launch *launch, const char *body);

#endif
