// Makes OpenCL C of a source that all languages share. The dialect's macros do most of that, and
// this does what no macro can. It keeps each line where it was.
//
// OpenCL C has no variables outside functions. So the arguments and the `shared` variables go into
// a struct, which each function takes and unpacks. Constructors become casts or compound literals.
#ifndef ASSAY_WORKER_DEVICE_TRANSLATE_H
#define ASSAY_WORKER_DEVICE_TRANSLATE_H

#include "worker/device/device.h"

// All but the launch's defines. Only a source with named arguments is translated. To be freed.
char *opencl_source_of_plan(const Launch *launch);

// That of the string literal which starts here and ends on its line, quotes included; or else 0.
size_t string_length(const char *text);

#endif
