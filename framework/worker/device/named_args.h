// What every language needs to know of a launch's named arguments.
#ifndef ASSAY_WORKER_DEVICE_NAMED_ARGS_H
#define ASSAY_WORKER_DEVICE_NAMED_ARGS_H

#include "worker/device/device.h"

// Reports the first argument that cannot be declared.
bool named_args_are_sound(const AssayArg *args, int count);

// For numbers, their type in a source, such as "int2". For a tensor, the type that a source sees in
// its elements: U8, S16, S32, F16 or F32. It is NULL if there is none.
const char *named_arg_type(const AssayArg *arg);

// Appends the calls of the dialect's macros that define a tensor's functions.
void append_tensor_functions(char **text, const AssayArg *arg);

#endif
