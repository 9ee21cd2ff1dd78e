// assay devices
#include "core/base.h"
#include "results/formats.h"
#include "runner/cli/settings.h"
#include "runner/cli/startup.h"
#include "runner/files/json.h"
#include "tools/assay/commands.h"

#include <stdlib.h>

static void print_backend(const Entry *kernel) {
    const char *backend = kernel->row.backend;
    const Host *host = &hosts.all[kernel->host];
    const char *absence = entry_absence(kernel);
    const json_t *probe = catalogue_probe(kernel->host, backend);
    const json_t *device = json_object_get(probe, "device");
    if (absence)
        printf("%-8sabsent: %s\n", backend, absence);
    else if (json_object_size(device) > 0)
        printf("%-8s%s (%s); %s\n", backend, json_text_at(device, "name"),
               json_text_at(device, "kind"), json_text_at(device, "driver"));
    else if (host->emulated)
        printf("%-8semulated by QEMU: checked and counted, never timed\n", backend);
    else
        printf("%-8s%s, %s cores\n", backend, json_text_at(host->facts, "cpu"),
               json_text_at(host->facts, "cores"));
    const json_t *all = json_object_get(probe, "all");
    for (size_t i = 0; i < json_array_size(all) && (absence || json_array_size(all) > 1); i++)
        printf("          --device=%zu  %s\n", i, json_text_in(all, i));
}

int command_devices(int argc, char **argv) {
    bool as_json = false;
    const Option options[] = {
        {"json", NULL, "print the \"machine\" of a results file", .on = &as_json}, {0}};
    const TextList others = options_parse(
        argc, argv,
        "Usage: assay devices [FLAGS]\nLists the backends, and the device that each would use.",
        (const Option *const[]){options, WORKER_OPTIONS, NULL});
    if (others.count > 0)
        die("unexpected argument '%s'", others.items[0]);
    catalogue_open();
    char *seen = NULL;
    for (int i = 0; i < catalogue.operator_count; i++) {
        for (int j = 0; j < catalogue.operators[i]->kernel_count; j++) {
            const Entry *kernel = catalogue.operators[i]->kernels[j];
            if (find_word(seen, kernel->row.backend) >= 0)
                continue;
            text_append(&seen, " ", "%s", kernel->row.backend);
            if (as_json)
                entry_absence(kernel); // opens the device
            else
                print_backend(kernel);
        }
    }
    free(seen);
    json_t *machine = catalogue_machine();
    if (as_json)
        write_json(stdout, machine);
    json_decref(machine);
    return hosts_close() ? EXIT_SUCCESS : EXIT_CASE_FAILED;
}
