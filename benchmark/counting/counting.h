// Counts the instructions that threads run, with no help from the CPU or from an emulator.
#ifndef ASSAY_BENCHMARK_COUNTING_COUNTING_H
#define ASSAY_BENCHMARK_COUNTING_COUNTING_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// Starts afresh, with no thread followed. Returns false if this worker cannot count, and then
// needs no end.
bool counting_begin(void);
void counting_end(void);

// Counts all that the thread runs from now on, but for signal handlers, and all of the threads that
// it starts. This sends it a signal, so it may wake. A thread escapes if it blocks that signal, or
// jumps out of a handler: its count then stands still.
void counting_follow(pid_t thread);

// Only the difference between two readings has a meaning. They may be taken after the end.
int64_t counting_read(pid_t thread);

// Those of all the threads that followed ones have started, whether or not they have ended.
int64_t counting_read_new_threads(void);

#endif
