#include "runner/cli/startup.h"

#include "core/base.h"
#include "runner/cli/settings.h"
#include "runner/manifest/manifest.h"

#include <stdlib.h>

static Entry *add_manifest_kernel(const Manifest *manifest) {
    Entry *entry = entry_create(&manifest->binding.row, manifest->host, manifest->absence);
    entry->manifest = manifest;
    entry->is_outside = true;
    entry->binding = &manifest->binding;
    entry->supports_origin = manifest->supports_origin;
    return entry;
}

static void add_manifests(const char *path, bool is_baseline) {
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
        manifest_load(manifest);
        op->has_manifest = true;
        if (is_baseline)
            known->older = add_manifest_kernel(manifest);
        else
            operator_add_kernel(op, add_manifest_kernel(manifest));
    }
    free(manifests);
}

void catalogue_open(void) {
    hosts_open();
    catalogue_read_workers();
    for (int i = 0; i < settings.manifests.count; i++)
        add_manifests(settings.manifests.items[i], false);
    if (settings.baseline_manifest)
        add_manifests(settings.baseline_manifest, true);
    for (int i = 0; i < hosts.count; i++)
        if (!link_start(&hosts.links[i]))
            die("the worker %s does not start: %s", hosts.all[i].command, hosts.links[i].fault);
    catalogue_sort();
}
