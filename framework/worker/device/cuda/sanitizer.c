#include "worker/device/cuda/sanitizer.h"

#include "core/base.h"
#include "core/protocol.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Another process writes the log, a moment after the launch has ended.
enum { WRITING_US = 20000, MOST_LINES = 4 };

static int log_fd = -1;

bool sanitizer_open_log(void) {
    const char *path = getenv(SANITIZER_LOG_VARIABLE);
    log_fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (log_fd >= 0)
        unlink(path);
    return log_fd >= 0;
}

char *sanitizer_take_report(void) {
    if (log_fd < 0)
        return NULL;
    usleep(WRITING_US);
    char entries[4096];
    const ssize_t length = read(log_fd, entries, sizeof entries - 1);
    entries[length > 0 ? length : 0] = '\0';
    char *report = NULL;
    int count = 0;
    for (char *rest = entries, *line; count < MOST_LINES && (line = strsep(&rest, "\n"));) {
        line = text_trim(line + strspn(line, "="));
        if (!*line || text_equal(line, "COMPUTE-SANITIZER"))
            continue;
        text_append(&report, "\n  ", "%s%s", count++ ? "" : "compute-sanitizer reports: ", line);
    }
    // The rest of a long report must not be taken for the next launch's.
    for (off_t end = 0; report && end != lseek(log_fd, 0, SEEK_END); usleep(WRITING_US))
        end = lseek(log_fd, 0, SEEK_END);
    return report;
}
