#include "worker/emulation.h"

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
