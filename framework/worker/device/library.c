#include "worker/device/library.h"

#include "core/base.h"

#include <dlfcn.h>
#include <string.h>

char *library_load(const char *file, const char *const names[], void *pointers) {
    if (!dlopen(file, RTLD_LAZY | RTLD_GLOBAL))
        return text_copy(dlerror());
    for (size_t i = 0; names[i]; i++) {
        // A preloaded library, such as Oclgrind's, must come first.
        const void *function = dlsym(RTLD_DEFAULT, names[i]);
        if (!function)
            return text_format("%s has no %s", file, names[i]);
        memcpy((char *)pointers + i * sizeof function, &function, sizeof function);
    }
    return NULL;
}
