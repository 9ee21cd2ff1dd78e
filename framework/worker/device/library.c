#include "worker/device/library.h"

#include "core/base.h"
#include "worker/loaded_code.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// First the loader's own search, and then the places where Android's vendors put their drivers. A
// program under /data/local/tmp may load from those, though an app may not.
static const char *const FOLDERS[] = {"", "/vendor/lib64/", "/vendor/lib64/egl/"};

// By the words of glibc, musl and bionic. A library that lacks another one is not itself absent.
static bool says_absent(const char *error, const char *file) {
    return strstr(error, file) && !strstr(error, "needed by") &&
           (strstr(error, "No such file") || strstr(error, "\" not found"));
}

// Sets `fault` only if the file is there, and does not load.
static void *open_anywhere(const char *file, char **fault) {
    void *library = NULL;
    for (int i = 0; i < ASSAY_COUNT(FOLDERS) && !library && !*fault; i++) {
        char *path = text_format("%s%s", FOLDERS[i], file);
        library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
        const char *error = library ? NULL : dlerror();
        if (error && !says_absent(error, file))
            *fault = text_copy(error);
        free(path);
    }
    return library;
}

static char *find_functions(void *library, const char *file, const char *const names[],
                            void *pointers) {
    for (size_t i = 0; names[i]; i++) {
        // A preloaded library, such as Oclgrind's, must come first. On Android that search misses
        // a library of another namespace.
        const void *function = dlsym(RTLD_DEFAULT, names[i]);
        if (!function)
            function = dlsym(library, names[i]);
        if (!function)
            return text_format("%s has no %s", file, names[i]);
        memcpy((char *)pointers + i * sizeof function, &function, sizeof function);
    }
    return NULL;
}

char *library_load(const char *files, const char *const names[], void *pointers) {
    if (worker_is_static())
        return text_copy("this worker is static, so it can load no driver");
    char *fault = NULL;
    char file[WORD_SIZE];
    for (const char *rest = files; !fault && next_word(&rest, file);) {
        void *library = open_anywhere(file, &fault);
        if (library)
            return find_functions(library, file, names, pointers);
    }
    return fault ? fault : text_format("no library is installed by the name of: %s", files);
}
