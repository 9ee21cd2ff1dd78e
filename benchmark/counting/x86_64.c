// Only AArch64 is emulated, so nothing counts here.
#include "benchmark/counting/counting.h"

bool counting_begin(void) {
    return false;
}

void counting_end(void) {
}

void counting_follow(pid_t thread) {
    (void)thread;
}

int64_t counting_read(pid_t thread) {
    (void)thread;
    return 0;
}

int64_t counting_read_new_threads(void) {
    return 0;
}
