#include "worker/emulation.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

bool emulation_active(void) {
    // QEMU makes /proc/self/exe name the guest, and leaves /proc/thread-self/exe naming itself.
    char path[PATH_MAX] = "";
    return emulation_count(CALLING_THREAD) >= 0 ||
           (readlink("/proc/thread-self/exe", path, sizeof path - 1) > 0 &&
            strncmp(basename(path), "qemu", 4) == 0);
}

int64_t emulation_count(pid_t thread) {
    static int ends[2] = {-1, -1};
    if (ends[0] < 0 && pipe2(ends, O_NONBLOCK | O_CLOEXEC) != 0)
        return -1;
    syscall(COUNTER_SYSTEM_CALL, ends[1], (long)thread);
    int64_t count;
    return read(ends[0], &count, sizeof count) == sizeof count ? count : -1;
}
