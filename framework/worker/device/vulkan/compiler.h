// Turns GLSL into SPIR-V with glslang's program. Its library has no stable interface, and Debian
// 12's shaderc cannot be loaded.
#ifndef ASSAY_WORKER_DEVICE_VULKAN_COMPILER_H
#define ASSAY_WORKER_DEVICE_VULKAN_COMPILER_H

#include <stddef.h>

typedef struct {
    char *bytes; // the SPIR-V, or NULL
    size_t size;
    char *log; // why there is none
} Compiled;

// Such as "glslang 12.0.0", to be freed; or NULL if it is not installed.
char *glslang_version(void);

// `flags` are parted by blanks, and may be NULL. The parts of the result are to be freed.
Compiled glslang_compile(const char *text, const char *flags, unsigned minor_version);

#define GLSLANG "glslangValidator"

#endif
