// Libraries that are loaded when first needed, so that a worker also starts on a host without them.
#ifndef ASSAY_WORKER_DEVICE_LIBRARY_H
#define ASSAY_WORKER_DEVICE_LIBRARY_H

// One list of functions gives both a struct of pointers and the names that fill it.
#define LIBRARY_POINTER(prefix, name) __typeof__(prefix##name) *(name);
#define LIBRARY_NAME(prefix, name) #prefix #name,

// Fills the struct from the names, which end with NULL. Of the `files`, which are parted by spaces,
// it takes the first that is there. Returns why it cannot, to be freed; or NULL.
char *library_load(const char *files, const char *const names[], void *pointers);

#endif
