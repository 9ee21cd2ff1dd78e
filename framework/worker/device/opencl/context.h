// The open OpenCL device, as the files of its runtime share it.
#ifndef ASSAY_WORKER_DEVICE_OPENCL_CONTEXT_H
#define ASSAY_WORKER_DEVICE_OPENCL_CONTEXT_H

#include "worker/device/device.h"
#include "worker/device/opencl/opencl_functions.h"

typedef struct {
    Device *device;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
} OpenclContext;

extern ClFunctions cl;
extern OpenclContext opencl;

const char *opencl_error_name(cl_int error);

// Reports any other result as a refusal of the action.
bool opencl_succeeded(cl_int error, const char *action);

uint64_t opencl_device_number(cl_device_info key);

// Where to put the next command's event, or NULL. opencl_queued() must follow the command.
cl_event *opencl_next_event(const char *name, bool stamped);
void opencl_queued(cl_int error, const char *action, const cl_event *event);

// Events are kept between these two. The device must have finished before the second.
void opencl_start_stamps(void);
int opencl_take_stamps(Stamp stamps[MAX_STAMPS]);

#endif
