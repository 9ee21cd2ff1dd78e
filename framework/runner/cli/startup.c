#include "runner/cli/startup.h"

#include "core/base.h"
#include "runner/cli/settings.h"
#include "runner/manifest/new_operator.h"

#include <stdlib.h>

static Entry *add_manifest_kernel(const Manifest *manifest) {
    Entry *entry = entry_create(&manifest->binding.row, manifest->host, manifest->absence);
    entry->manifest = manifest;
    entry->is_outside = true;
    entry->binding = &manifest->binding;
    entry->build = manifest->build;
    entry->compile_error = manifest->compile_error;
    entry->supports_origin = manifest->supports_origin;
    return entry;
}

typedef struct {
    const char *first_error;
    bool has_compiled; // any kernel
} Compiled;

static void add_manifests(const char *path, bool is_baseline, Compiled *compiled) {
    int count = 0;
    Manifest **manifests = manifests_read(path, is_baseline, &count);
    for (int i = 0; i < count; i++) {
        Manifest *manifest = manifests[i];
        Operator *op = catalogue_demand(manifest->binding.row.op, path);
        AssayKernel row = manifest->binding.row;
        row.variant = manifest->variant;
        Entry *known = operator_find_kernel(op, &row);
        if (known && !is_baseline)
            die("%s: the kernel %s exists already; choose another variant", manifest->origin,
                known->name);
        if (is_baseline && !(known && known->binding)) {
            catalogue_note_departed(&row);
            continue;
        }
        if (!manifest->absence)
            new_operator_load(op, manifest->host);
        manifest_load(manifest);
        if (manifest->compile_error && is_baseline)
            die("%s", manifest->compile_error);
        // A gate would take the newer kernel for a new one, and pass it.
        if (manifest->absence && is_baseline && !known->absence)
            die("%s: %s", manifest->origin, manifest->absence);
        compiled->has_compiled |= !manifest->compile_error && !manifest->absence && !is_baseline;
        if (!compiled->first_error)
            compiled->first_error = manifest->compile_error;
        op->has_manifest = true;
        if (is_baseline)
            known->older = add_manifest_kernel(manifest);
        else
            operator_add_kernel(op, add_manifest_kernel(manifest));
    }
    free(manifests);
}

static void open_catalogue(bool can_go_on) {
    Compiled compiled = {0};
    hosts_open();
    catalogue_read_workers();
    for (int i = 0; i < settings.manifests.count; i++)
        new_operators_read(settings.manifests.items[i]);
    for (int i = 0; i < settings.manifests.count; i++)
        add_manifests(settings.manifests.items[i], false, &compiled);
    if (settings.baseline_manifest)
        add_manifests(settings.baseline_manifest, true, &compiled);
    if (compiled.first_error && !(can_go_on && compiled.has_compiled))
        die("%s", compiled.first_error);
    for (int i = 0; i < hosts.count; i++)
        if (!link_start(&hosts.links[i]))
            die("the worker %s does not start: %s", hosts.all[i].command, hosts.links[i].fault);
    catalogue_sort();
}

void catalogue_open(void) {
    open_catalogue(false);
}

// A benchmark can time a reference alone, but validation has nothing to do with one.
static void demand_a_kernel(void) {
    const Operator *alone = NULL;
    for (int i = 0; i < catalogue.operator_count; i++) {
        const Operator *op = catalogue.operators[i];
        if (op->has_manifest && op->kernel_count > 1)
            return;
        alone = op->defined ? op : alone;
    }
    if (alone)
        die("%s: %s has no kernel to validate; add one after a line '---', or in another --kernel",
            key_origin(alone->defined->document, NEW_OPERATOR), alone->op.name);
}

void catalogue_open_for_run(void) {
    open_catalogue(!settings.list_tests);
    if (!settings.is_benchmark)
        demand_a_kernel();
}
