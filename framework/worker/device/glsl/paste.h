// GLSL ES has no ##, and cannot pass a buffer to a function, so each tensor needs functions of its
// own. This expands the macros that paste names, and leaves all others to the driver.
#ifndef ASSAY_WORKER_DEVICE_GLSL_PASTE_H
#define ASSAY_WORKER_DEVICE_GLSL_PASTE_H

// To be freed. A macro may be defined once in each branch of an #if.
char *expand_pasting_macros(const char *source);

#endif
