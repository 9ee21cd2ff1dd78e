#include "benchmark/runner/turns.h"

#include <pthread.h>

// Those who wait to be alone go first, or else a lane would check a whole case while they stand by.
static pthread_rwlock_t machine = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

void turn_begin(void) {
    pthread_rwlock_rdlock(&machine);
}

void turn_end(void) {
    pthread_rwlock_unlock(&machine);
}

void turn_go_alone(void) {
    turn_end();
    pthread_rwlock_wrlock(&machine);
}

void turn_rejoin(void) {
    turn_end();
    turn_begin();
}
