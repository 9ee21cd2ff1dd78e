#include "runner/workers/process.h"

#include "core/base.h"
#include "runner/cli/settings.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void command_add(char **command, const char *word) {
    char *quoted = shell_quote(word);
    text_append(command, " ", "%s", quoted);
    free(quoted);
}

bool command_run(const char *command, char **output) {
    char *redirected = text_format("(%s) 2>&1 </dev/null", command);
    FILE *pipe = popen(redirected, "re"); // NOLINT(cert-env33-c): $CC is a shell command
    free(redirected);
    if (!pipe)
        die("cannot run %s: %s", command, strerror(errno));
    *output = NULL;
    size_t room = 0;
    if (getdelim(output, &room, '\0', pipe) < 0) {
        if (!feof(pipe) && errno == ENOMEM)
            die_out_of_memory();
        free(*output);
        *output = text_copy("");
    }
    return pclose(pipe) == 0;
}
