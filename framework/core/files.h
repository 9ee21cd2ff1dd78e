#ifndef ASSAY_CORE_FILES_H
#define ASSAY_CORE_FILES_H

#include <stddef.h>

// The whole file with a NUL after it, to be freed; or NULL, with errno set. EFBIG means that it
// holds more than `limit` bytes. `size` may be NULL.
char *read_file(const char *path, size_t limit, size_t *size);

// The first line of a small file, such as those under /sys, to be freed; or NULL.
char *read_first_line(const char *path);

#endif
