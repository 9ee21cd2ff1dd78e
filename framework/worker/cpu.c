#include "worker/cpu.h"

#include "core/backend.h"
#include "core/base.h"
#include "core/files.h"
#include "worker/arch/arch.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

char *cpu_features(void) {
    char *features = text_copy("");
    const char *name;
    for (int i = 0; (name = arch_feature_name(i)); i++)
        if (arch_has_feature(i) && find_word(getenv("ASSAY_HIDE_FEATURES"), name) < 0)
            text_append(&features, " ", "%s", name);
    return features;
}

static bool find_missing(const char *wanted, char missing[WORD_SIZE]) {
    // CPUID is slow under a hypervisor.
    static char *present;
    if (!present)
        present = cpu_features();
    while (next_word(&wanted, missing))
        if (find_word(present, missing) < 0)
            return true;
    return false;
}

bool assay_cpu_has(const char *features) {
    char missing[WORD_SIZE];
    return !find_missing(features, missing);
}

char *cpu_why_unable(const AssayKernel *kernel) {
    const char *of_backend = backend_named(kernel->backend)->features;
    char missing[WORD_SIZE];
    if (find_missing(of_backend, missing) || find_missing(kernel->features, missing))
        return text_format("this CPU lacks %s", missing);
    return NULL;
}

char *cpu_name(void) {
    char *info = read_file("/proc/cpuinfo", 1 << 24, NULL);
    char *name = NULL;
    // Arm kernels give no model name, only a part number for each core.
    for (char *rest = info, *line; (line = strsep(&rest, "\n"));) {
        const char *key = text_trim(strsep(&line, ":"));
        if (line && (text_equal(key, "model name") || text_equal(key, "CPU part")) &&
            !(name && strstr(name, text_trim(line))))
            text_append(&name, " + ", "%s%s", *key == 'C' ? "Arm part " : "", text_trim(line));
    }
    free(info);
    return name ? name : text_copy("unknown");
}

int cpu_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}
