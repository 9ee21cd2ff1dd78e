// libFuzzer on Assay's readers: fuzzer --target=NAME --worker=PATH [LIBFUZZER'S FLAGS] CORPUS
//
// The worker describes the operators. The targets write files in the current folder.
#include "core/base.h"
#include "runner/cli/settings.h"
#include "runner/cli/startup.h"
#include "tests/fuzz/targets.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const struct {
    const char *flag;
    Target *run;
} TARGETS[] = {
    {"--target=cases", fuzz_cases},         {"--target=expressions", fuzz_expressions},
    {"--target=flags", fuzz_flags},         {"--target=datasets", fuzz_datasets},
    {"--target=manifests", fuzz_manifests}, {"--target=shaders", fuzz_shaders},
    {"--target=tensors", fuzz_tensors},     {"--target=results", fuzz_results},
    {"--target=journals", fuzz_journals},   {"--target=tuners", fuzz_tuners},
    {"--target=messages", fuzz_messages},   {"--target=models", fuzz_models},
};

static Target *target;
static jmp_buf refused;
static bool is_fuzzing;

// The linker puts this in place of die().
noreturn void refuse_input(const char *format, ...) __asm__("__wrap_die") ASSAY_PRINTF(1);
void refuse_input(const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *message = text_vformat(format, args);
    va_end(args);
    warn_user("%s", message);
    free(message);
    if (is_fuzzing)
        longjmp(refused, 1);
    _Exit(EXIT_BAD_INPUT);
}

const char *save_as(const char *name, const char *bytes, size_t size) {
    unlink(name); // some file systems write a truncated file out at once
    FILE *file = fopen(name, "we");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    return name;
}

int LLVMFuzzerInitialize(const int *argc, char **const *argv);
int LLVMFuzzerInitialize(const int *argc, char **const *argv) {
    static const char WORKER[] = "--worker=";
    for (int i = 0; *argc > 2 && i < ASSAY_COUNT(TARGETS); i++)
        if (text_equal((*argv)[1], TARGETS[i].flag))
            target = TARGETS[i].run;
    if (!target || strncmp((*argv)[2], WORKER, strlen(WORKER)) != 0)
        die("--target=NAME and --worker=PATH must come first");
    APPEND(settings.workers.items, settings.workers.count, (*argv)[2] + strlen(WORKER));
    settings_note_command(1, *argv);
    catalogue_open();
    hosts_close();
    is_fuzzing = true;
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *const bytes = memcpy(allocate(size + 1, 1), data, size);
    const int first_spare_fd = dup(STDIN_FILENO);
    if (!setjmp(refused))
        target(bytes, size);
    closefrom(first_spare_fd); // a refusal leaves its files open
    free(bytes);
    return 0;
}
