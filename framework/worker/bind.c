#include "worker/bind.h"

#include "core/base.h"
#include "worker/bound_steps.h"
#include "worker/callees.h"
#include "worker/cpu.h"
#include "worker/loader.h"
#include "worker/registry.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// Returns a refusal, to be freed; or NULL.
static char *connect_glue(Kernel *kernel) {
    AssayGlue *glue = dlsym(kernel->library, GLUE_SYMBOL);
    if (!glue)
        return text_format("the flags of %s hide the symbol " GLUE_SYMBOL ", which Assay needs",
                           kernel->row.variant);
    callees_connect(glue);
    kernel->entries = glue->entries;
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
    kernel->library = binding_has_launches(binding) || unable ? NULL : loader_open(&kept, &refusal);
    free(unable);
    return kernel->library ? connect_glue(kernel) : refusal;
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
