// The pool behind assay_parallel().
#ifndef ASSAY_WORKER_THREADS_H
#define ASSAY_WORKER_THREADS_H

#include <assay/kernel.h>

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_THREADS = 256 };

// Starts one of `count` threads, or ends the program. Its stack is as large with any C library.
pthread_t thread_start(void *(*function)(void *), void *argument, int count);

// Whether threads spin before they sleep. That is for timing; while checking it only wastes cores.
void threads_spin(bool on);

// Wakes the helpers that a kernel on so many threads has started, so that a time need not hold
// that.
void threads_wake(int threads);

// Runs the task once on each of so many threads, for work that belongs to no kernel.
void threads_run(int threads, AssayContextTask *task, const void *context);

// Whether kernels have started threads besides those.
bool kernels_have_own_threads(void);

// How often assay_parallel() has been called, which tells a threaded kernel from a serial one.
uint64_t threads_dispatch_count(void);

// While `sum` is set, the nanoseconds spent inside assay_parallel() are added to it.
void threads_time_dispatches(int64_t *sum);

#endif
