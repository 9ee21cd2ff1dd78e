#include "benchmark/runner/turns.h"

#include <pthread.h>
#include <stdbool.h>

// Those who wait to be alone go first, or else a job would check a whole case while they stand by.
static pthread_rwlock_t machine = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static _Thread_local bool has_turn;

void turn_begin(void) {
    pthread_rwlock_rdlock(&machine);
    has_turn = true;
}

void turn_end(void) {
    has_turn = false;
    pthread_rwlock_unlock(&machine);
}

void turn_go_alone(void) {
    if (!has_turn)
        return;
    pthread_rwlock_unlock(&machine);
    pthread_rwlock_wrlock(&machine);
}

void turn_rejoin(void) {
    if (!has_turn)
        return;
    pthread_rwlock_unlock(&machine);
    pthread_rwlock_rdlock(&machine);
}
