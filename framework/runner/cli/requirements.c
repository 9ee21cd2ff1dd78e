#include "runner/cli/requirements.h"

#include "core/cpu_features.h"
#include "runner/cli/settings.h"
#include "runner/workers/catalogue.h"

#include <stdlib.h>
#include <string.h>

static const char *feature_absence(const char *name, const char *backends) {
    char *names = feature_names(NULL);
    if (find_word(names, feature_usual_name(name)) < 0)
        die("--require: unknown backend '%s', and no CPU has such a feature%s", name,
            suggest_word(text_format("%s %s", backends, names), name));
    free(names);
    for (int i = 0; i < hosts.count; i++)
        if (!hosts.all[i].is_baseline &&
            find_word(hosts.all[i].facts->features, feature_usual_name(name)) >= 0)
            return NULL;
    return "no worker's CPU has it";
}

// Why the backend has no kernel that can run, or NULL. Any other name is taken for a feature.
static const char *backend_absence(const char *backend) {
    const char *absence = "no worker has a kernel for it";
    char *known = backend_names(NULL, " ");
    for (int i = 0; i < catalogue.operator_count; i++) {
        for (int j = 0; j < catalogue.operators[i]->kernel_count && absence; j++) {
            const Entry *kernel = catalogue.operators[i]->kernels[j];
            if (find_word(known, kernel->row.backend) < 0)
                text_append(&known, " ", "%s", kernel->row.backend);
            if (strcasecmp(kernel->row.backend, backend) == 0)
                absence = entry_absence(kernel);
        }
    }
    if (find_word(known, backend) < 0)
        absence = feature_absence(backend, known);
    free(known);
    return absence;
}

char *requirements_find_missing(void) {
    char *list = settings.require ? text_copy(settings.require) : NULL;
    char *missing = NULL;
    for (char *rest = list, *backend; (backend = strsep(&rest, ", "));) {
        const char *absence = *backend ? backend_absence(backend) : NULL;
        if (absence)
            text_append(&missing, "\n", "%s is required, but %s", backend, absence);
    }
    free(list);
    return missing;
}
