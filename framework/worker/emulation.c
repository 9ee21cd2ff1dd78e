#include "worker/emulation.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

// QEMU makes /proc/self/exe name the guest, and leaves /proc/thread-self/exe naming itself.
static bool finds_emulator(void) {
    char guest[PATH_MAX] = "";
    char program[PATH_MAX] = "";
    return readlink("/proc/self/exe", guest, sizeof guest - 1) > 0 &&
           readlink("/proc/thread-self/exe", program, sizeof program - 1) > 0 &&
           strcmp(guest, program) != 0;
}

bool emulation_active(void) {
    static int is_active = -1;
    if (is_active < 0)
        is_active = finds_emulator();
    return is_active;
}

int64_t emulation_count(pid_t thread) {
    // On real hardware, a seccomp filter may answer an unknown system call by killing the process.
    if (!emulation_active())
        return -1;
    static int ends[2] = {-1, -1};
    if (ends[0] < 0 && pipe2(ends, O_NONBLOCK | O_CLOEXEC) != 0)
        return -1;
    syscall(COUNTER_SYSTEM_CALL, ends[1], (long)thread);
    int64_t count;
    return read(ends[0], &count, sizeof count) == sizeof count ? count : -1;
}
