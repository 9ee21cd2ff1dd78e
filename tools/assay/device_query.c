// assay device_query
#include "core/backend.h"
#include "core/base.h"
#include "runner/cli/settings.h"
#include "runner/cli/startup.h"
#include "runner/files/yaml_tree.h"
#include "tools/assay/commands.h"

#include <stdio.h>
#include <stdlib.h>

static const char USAGE[] = "Usage: assay device_query [FLAGS]\n"
                            "Lists the devices that 'assay time --gpu' takes, as Caffe does.";

int command_device_query(int argc, char **argv) {
    int only = -1;
    const Option options[] = {{"gpu", "ID", "list only this one", .whole = &only, .max = 1000},
                              {0}};
    const TextList others = options_parse_as_caffe(
        argc, argv, USAGE, (const Option *const[]){options, WORKER_OPTIONS, NULL});
    if (others.count > 0)
        die("unexpected argument '%s'", others.items[0]);
    catalogue_open();
    bool is_listed = false;
    const char *backends = keep_forever(backend_names(backend_is_device, " "));
    for (char backend[WORD_SIZE]; next_word(&backends, backend);) {
        const Texts all = catalogue_probe(0, backend)->all_devices;
        printf("%s devices: %d\n", backend, all.count);
        for (int i = 0; i < all.count; i++) {
            if (only >= 0 && only != i)
                continue;
            printf("Device id: %d\nName: %s\n", i, all.items[i]);
            is_listed = true;
        }
    }
    if (only >= 0 && !is_listed)
        die("there is no device %d", only);
    return hosts_close() ? EXIT_SUCCESS : EXIT_CASE_FAILED;
}
