#ifndef ASSAY_CORE_FILES_H
#define ASSAY_CORE_FILES_H

#include <stddef.h>
#include <stdio.h>

// The whole file with a NUL after it, to be freed; or NULL, with errno set. EFBIG means that it
// holds more than `limit` bytes. `size` may be NULL.
char *read_file(const char *path, size_t limit, size_t *size);

// The first line of a small file, such as those under /sys, to be freed; or NULL.
char *read_first_line(const char *path);

// A stream that writes to a new text, which is complete after fclose(). Unlike open_memstream(), it
// ends the program when memory runs out, and never gives a text that is cut short.
FILE *open_text_stream(char **text);

#endif
