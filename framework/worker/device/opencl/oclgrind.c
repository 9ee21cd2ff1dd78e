#include "worker/device/opencl/oclgrind.h"

#include "core/base.h"
#include "worker/problem.h"

#include <linux/memfd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int log_fd = -1;

void oclgrind_capture_log(void) {
    log_fd = (int)syscall(SYS_memfd_create, "oclgrind", MFD_CLOEXEC);
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", log_fd);
    setenv("OCLGRIND_LOG", path, 1);
    setenv("OCLGRIND_MAX_ERRORS", "2000000000", 1);
}

void oclgrind_check_log(void) {
    char entries[4096];
    const ssize_t length = read(log_fd, entries, sizeof entries - 1);
    if (length <= 0)
        return;
    entries[length] = '\0';
    lseek(log_fd, 0, SEEK_END);
    char *report = NULL;
    char *rest = text_trim(entries);
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        // Indented lines quote the IR, or the wrong line of a source that has #line marks.
        if (strncmp(line, "\t ", 2) != 0 && *text_trim(line))
            text_append(&report, "\n  ", "%s", text_trim(line));
    }
    problem_report(STATUS_FAILED, "Oclgrind reports: %s", report ? report : "an empty entry");
    free(report);
}
