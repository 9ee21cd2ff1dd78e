#include "worker/device/cuda/stand_in_headers.h"

#include "core/base.h"
#include "worker/registry.h"

// Each has the same text, which is read only once.
static const char *const NAMES[] = {
    "assert.h", "cassert",        "float.h",
    "cfloat",   "limits.h",       "climits",
    "math.h",   "cmath",          "stddef.h",
    "cstddef",  "stdint.h",       "cstdint",
    "stdio.h",  "cstdio",         "stdlib.h",
    "cstdlib",  "string.h",       "cstring",
    "cuda.h",   "cuda_runtime.h", "device_launch_parameters.h",
};

StandInHeaders stand_in_headers(void) {
    static const char *texts[ASSAY_COUNT(NAMES)];
    for (int i = 0; i < ASSAY_COUNT(NAMES); i++)
        texts[i] = registry_file("standard_library.cu", NULL);
    return (StandInHeaders){NAMES, texts, ASSAY_COUNT(NAMES)};
}
