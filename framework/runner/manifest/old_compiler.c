// Tells a compiler that is too old for a kernel's backend or features from a fault in the kernel.
#include "runner/manifest/compilation.h"

#include "core/cpu_features.h"
#include "runner/workers/process.h"

#include <stdlib.h>
#include <string.h>

static bool takes(const Compilation *work, const char *flags) {
    char *command = text_format("%s && %s %s -c -x c /dev/null -o /dev/null", work->shell,
                                work->compiler, flags);
    char *output;
    const bool succeeded = command_run(command, &output);
    free(output);
    free(command);
    return succeeded;
}

// The flags that Assay itself adds for the backend, and for a feature if there is one.
static bool refuses_usual_flags(const Compilation *work, const char *feature) {
    const Manifest *manifest = work->manifest;
    char *flags =
        features_flags(hosts.all[manifest->host].architecture, manifest->backend, feature);
    const bool refuses = flags && !takes(work, flags);
    free(flags);
    return refuses;
}

// Whether a message itself has the feature between these words, and not a line of source beside it.
static bool error_names(const Compilation *work, const char *before, const char *feature,
                        const char *after) {
    char *phrase = text_format("%s%s%s", before, feature, after);
    Texts lines = {0};
    texts_add(&lines, work->manifest->compile_error);
    bool names = false;
    for (int i = 0; i < lines.count; i++)
        names |= strstr(or_empty(strcasestr(lines.items[i], "error:")), phrase) != NULL;
    texts_free(&lines);
    free(phrase);
    return names;
}

// Arm's later features come with a header, or in the kernel's own -march or .arch. Only an error
// about one of those is excused, so that a mistake in the code never turns into a skip.
static bool lacks_extension(const Compilation *work, const char *feature) {
    if (error_names(work, "arm_", feature, ".h: No such file") ||
        error_names(work, "arm_", feature, ".h' file not found"))
        return true;
    char *flag = text_format("-march=armv8.2-a+%s", feature);
    const bool lacks =
        (error_names(work, "+", feature, "") || error_names(work, "extension `", feature, "'") ||
         error_names(work, "extension: ", feature, "")) &&
        !takes(work, flag);
    free(flag);
    return lacks;
}

// The backend or the feature that the compiler does not know, to be freed; or NULL.
static char *find_unknown(const Compilation *work) {
    const Manifest *manifest = work->manifest;
    if (refuses_usual_flags(work, NULL))
        return text_copy(manifest->backend->name);
    const char *const lists[] = {manifest->binding.row.features, manifest->backend->features};
    char feature[WORD_SIZE];
    for (int i = 0; i < ASSAY_COUNT(lists); i++)
        for (const char *rest = lists[i]; next_word(&rest, feature);)
            if (lacks_extension(work, feature) || refuses_usual_flags(work, feature))
                return text_copy(feature);
    return NULL;
}

void excuse_old_compiler(const Compilation *work) {
    Manifest *manifest = work->manifest;
    char *unknown = manifest->compile_error ? find_unknown(work) : NULL;
    if (unknown && takes(work, "")) {
        manifest->absence = keep_forever(
            text_format("its compiler, %s, is too old for %s", manifest->compiler, unknown));
        manifest->compile_error = NULL;
    }
    free(unknown);
}
