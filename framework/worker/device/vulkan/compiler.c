#include "worker/device/vulkan/compiler.h"

#include "core/base.h"
#include "core/files.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_OUTPUT_BYTES = 64 << 20 };

// The name by which this process and its children open a file that has no other. To be freed.
static char *path_of(FILE *file) {
    return text_format("/proc/self/fd/%d", fileno(file));
}

static char *contents_of(FILE *file, size_t *size) {
    char *path = path_of(file);
    char *contents = read_file(path, MAX_OUTPUT_BYTES, size);
    free(path);
    return contents;
}

// Returns whether it succeeded. What it prints goes to `log`.
static bool run(char *const words[], FILE *input, FILE *log) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(log), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(log), STDERR_FILENO);
    pid_t child;
    const int error = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = -1;
    while (!error && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (error || WIFSIGNALED(status))
        dprintf(fileno(log), "error: %s: %s\n", words[0],
                error ? strerror(error) : strsignal(WTERMSIG(status)));
    return status == 0;
}

// Splits the command in place. The list is to be freed.
static char **split_command(char *command) {
    char **words = NULL;
    int count = 0;
    for (char *word; (word = strsep(&command, " \t\n"));)
        if (*word)
            APPEND(words, count, word);
    APPEND(words, count, NULL);
    return words;
}

// Runs glslang on the text. `log` is all that it prints.
static Compiled run_on(const char *text, const char *flags, FILE *output) {
    FILE *input = tmpfile();
    FILE *log = input ? tmpfile() : NULL;
    Compiled compiled = {0};
    if (!log || !output || fputs(text, input) < 0 || fseek(input, 0, SEEK_SET) != 0) {
        compiled.log = text_format("error: cannot write a temporary file: %s", strerror(errno));
    } else {
        char *command = text_format(GLSLANG " %s", flags);
        char **words = split_command(command);
        if (run(words, input, log))
            compiled.bytes = contents_of(output, &compiled.size);
        compiled.log = contents_of(log, NULL);
        free(words);
        free(command);
    }
    if (input)
        fclose(input);
    if (log)
        fclose(log);
    return compiled;
}

static Compiled run_glslang(const char *text, const char *flags) {
    FILE *output = tmpfile();
    char *path = output ? path_of(output) : text_copy("");
    char *all_flags = text_format("%s -o %s", flags, path);
    const Compiled compiled = run_on(text, all_flags, output);
    if (output)
        fclose(output);
    free(all_flags);
    free(path);
    return compiled;
}

char *glslang_version(void) {
    const Compiled printed = run_glslang("", "-V --version");
    char version[WORD_SIZE];
    const bool is_known = printed.bytes && printed.log &&
                          sscanf(printed.log, "Glslang Version: %*[0-9]:%63s", version) == 1;
    char *name = printed.bytes ? text_format("glslang %s", is_known ? version : "?") : NULL;
    free(printed.bytes);
    free(printed.log);
    return name;
}

Compiled glslang_compile(const char *text, const char *flags, unsigned minor_version) {
    char *all_flags = text_format("--stdin -S comp --quiet -V --target-env vulkan1.%u %s",
                                  minor_version, flags ? flags : "");
    Compiled compiled = run_glslang(text, all_flags);
    free(all_flags);
    if (!compiled.log)
        compiled.log = text_copy("glslang gives no code, and no reason");
    return compiled;
}
