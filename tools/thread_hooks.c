// Stands between kernels and the C library, so that the benchmark can count threads that start and
// end within one call. A static worker and one with a sanitizer are built without this file.
#include "benchmark/worker/census.h"

#include <dlfcn.h>
#include <pthread.h>

static int (*next_create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
static int (*next_join)(pthread_t, void **);

static void find_next_functions(void) {
    *(void **)&next_create = dlsym(RTLD_NEXT, "pthread_create");
    *(void **)&next_join = dlsym(RTLD_NEXT, "pthread_join");
}

// A preloaded library may start a thread before any constructor of the worker has run.
static pthread_once_t found = PTHREAD_ONCE_INIT;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument) {
    pthread_once(&found, find_next_functions);
    const int error = next_create(thread, attributes, start, argument);
    if (error == 0)
        census_note_start();
    return error;
}

int pthread_join(pthread_t thread, void **result) {
    pthread_once(&found, find_next_functions);
    census_note_join();
    return next_join(thread, result);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
