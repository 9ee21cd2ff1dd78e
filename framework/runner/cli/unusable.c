#include "runner/cli/unusable.h"

#include "runner/cases/selection.h"
#include "runner/manifest/manifest.h"

#include <pthread.h>
#include <stdlib.h>

static Texts at_fault; // names
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void unusable_note_fault(const Entry *kernel, const char *fault) {
    pthread_mutex_lock(&lock);
    const int known = at_fault.count;
    texts_add(&at_fault, kernel->name);
    texts_drop_repeats(&at_fault);
    if (at_fault.count > known)
        warn_user("%s", fault);
    pthread_mutex_unlock(&lock);
}

// A filter that would pass a kernel's name on one of the run's cases has not left that kernel out.
void unusable_note_selected(const Case *test) {
    regex_t filter;
    compile_regex(&filter, "filter", or_empty(settings.filter));
    for (int i = 0; i < catalogue.operator_count && !settings.filter_id; i++) {
        const Operator *op = catalogue.operators[i];
        for (int j = 0; j < op->kernel_count && op->has_manifest; j++) {
            char *name = case_name(test, op->kernels[j]);
            op->kernels[j]->is_wanted |= regexec(&filter, name, 0, NULL, 0) == 0;
            free(name);
        }
    }
    regfree(&filter);
}

static void report_kernel(Texts *errors, const Entry *kernel, bool needs_cases) {
    if (kernel->compile_error)
        unusable_note_fault(kernel, kernel->compile_error);
    if (!needs_cases || !kernel->manifest || !kernel->is_wanted || kernel->is_offered)
        return;
    char *line = text_format("%s: no case reached %s", kernel->manifest->origin, kernel->name);
    if (kernel->row.supports)
        text_append(&line, ", ", "which requires %s", kernel->row.supports);
    texts_add_format(errors, "%s; give it one, or leave it out with --filter", line);
    free(line);
}

bool unusable_report(Texts *errors, bool needs_cases) {
    const int before = errors->count;
    for (int i = 0; i < catalogue.operator_count; i++)
        for (int j = 0; j < catalogue.operators[i]->kernel_count; j++)
            report_kernel(errors, catalogue.operators[i]->kernels[j], needs_cases);
    for (int i = 0; i < at_fault.count; i++)
        texts_add_format(errors, "%s has a fault in its source or its manifest", at_fault.items[i]);
    texts_free(&at_fault);
    return errors->count > before;
}
