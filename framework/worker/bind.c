#include "worker/bind.h"

#include "core/base.h"
#include "worker/bound_steps.h"
#include "worker/cpu.h"
#include "worker/loader.h"
#include "worker/registry.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// Returns a refusal, to be freed; or NULL.
static char *find_entries(void *library, const Kernel *kernel) {
    for (int i = 0; i < kernel->binding->step_count; i++) {
        const BoundStep *step = &kernel->binding->steps[i];
        void *symbol = dlsym(library, step->entry);
        if (!symbol)
            return text_format("%s: the source has no global function named %s", step->entry_origin,
                               step->entry);
        memcpy(&kernel->entries[i], &symbol, sizeof symbol);
    }
    return NULL;
}

char *bind_kernel(Wire *request, Kernel *kernel) {
    // The binding's texts point into the message, so it is kept behind the binding.
    Binding *binding = allocate(1, sizeof *binding + request->size);
    Wire kept = *request;
    kept.bytes = memcpy(binding + 1, request->bytes, request->size);
    wire_binding(&kept, binding);
    *kernel = (Kernel){.row = binding->row, .tuning = binding->tuning, .binding = binding};
    kernel->row.prepare = bound_prepare;
    kernel->row.run = bound_run;
    memcpy(kernel->fixed, binding->fixed, sizeof kernel->fixed);
    // Loading runs constructors, which may use instructions that this CPU lacks.
    char *unable = cpu_why_unable(&kernel->row);
    char *refusal = NULL;
    kernel->library = binding->source || unable ? NULL : loader_open(&kept, &refusal);
    free(unable);
    kernel->entries = allocate((size_t)binding->step_count, sizeof *kernel->entries);
    return kernel->library ? find_entries(kernel->library, kernel) : refusal;
}

char *handle_bind(Wire *request, Wire *reply) {
    (void)reply;
    Kernel kernel;
    char *refusal = bind_kernel(request, &kernel);
    const int place = registry_kernel_count();
    registry_add_kernel(&kernel);
    if (kernel.library)
        registry_set_library(place, kernel.library, NULL);
    return refusal ? refusal : registry_take_refusal();
}
