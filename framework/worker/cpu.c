#include "worker/cpu.h"

#include "core/backend.h"
#include "core/base.h"
#include "core/cpu_features.h"
#include "core/files.h"
#include "worker/arch/arch.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

static bool is_hidden(const char *name) {
    char word[WORD_SIZE];
    for (const char *rest = getenv("ASSAY_HIDE_FEATURES"); next_word(&rest, word);)
        if (strcasecmp(feature_usual_name(word), name) == 0)
            return true;
    return false;
}

char *cpu_features(void) {
    char *present = arch_features();
    char *features = text_copy("");
    char name[WORD_SIZE];
    for (const char *rest = present; next_word(&rest, name);)
        if (!is_hidden(name))
            text_append(&features, " ", "%s", name);
    free(present);
    return features;
}

static bool find_missing(const char *wanted, char missing[WORD_SIZE]) {
    // CPUID is slow under a hypervisor.
    static char *present;
    if (!present)
        present = cpu_features();
    while (next_word(&wanted, missing))
        if (find_word(present, feature_usual_name(missing)) < 0)
            return true;
    return false;
}

bool assay_cpu_has(const char *features) {
    char missing[WORD_SIZE];
    return !find_missing(features, missing);
}

char *cpu_check_features(const AssayKernel *kernel) {
    const Backend *backend = backend_named(kernel->backend);
    char *message = NULL;
    char name[WORD_SIZE];
    for (const char *rest = backend_is_device(backend) ? NULL : kernel->features;
         !message && next_word(&rest, name);)
        message = feature_check(NULL, name);
    return message;
}

char *cpu_why_unable(const AssayKernel *kernel) {
    const Backend *backend = backend_named(kernel->backend);
    char missing[WORD_SIZE];
    if (find_missing(backend->features, missing) ||
        (!backend_is_device(backend) && find_missing(kernel->features, missing)))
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
