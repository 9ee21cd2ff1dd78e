// How a source file, bundled or in a plug-in, makes itself known.
#ifndef ASSAY_MODULE_H
#define ASSAY_MODULE_H

// Changes whenever a plug-in built against older headers would no longer work.
#define ASSAY_ABI_VERSION 5

// Begins a function that runs when the program or the plug-in is loaded.
#define ASSAY_ON_LOAD(name) __attribute__((constructor)) static void name(void)

// Adds a kernel source (.gpu, .cl, .comp) or a dataset (.yaml). `assay-embed` writes these calls.
void assay_register_file(int abi_version, const char *name, const char *text);

#endif
