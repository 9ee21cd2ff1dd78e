// Fingerprints of the code that this worker runs, taken from the files that it has loaded.
#ifndef ASSAY_WORKER_LOADED_CODE_H
#define ASSAY_WORKER_LOADED_CODE_H

#include "core/wire.h"

typedef struct Plugin Plugin;

// Of the program, and of what it started with that is not the system's. Call it before any plug-in
// is loaded.
uint64_t worker_fingerprint(void);

// That fingerprint again, alone or with those of all the plug-ins and their libraries.
uint64_t loaded_code_fingerprint(bool with_plugins);

// Whether the worker is linked with its C library, and so cannot load the system's libraries.
bool worker_is_static(void);

// The plug-in that has just been loaded, whose bytes stay readable at `path`. It lasts.
Plugin *plugin_note_loaded(const char *path);

// Appends its fingerprints, compiler and flags as facts. Without a plug-in there are none.
void plugin_describe(Wire *reply, Plugin *plugin);

#endif
