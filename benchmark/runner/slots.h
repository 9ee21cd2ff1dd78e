// A contest's requests to its workers. A contender that fails one is no longer timed.
#ifndef ASSAY_BENCHMARK_SLOTS_H
#define ASSAY_BENCHMARK_SLOTS_H

#include "benchmark/runner/contest.h"

void slots_arm(Contest *contest);

Sample slot_sample(Contest *contest, Contender *contender);

// Starts the workers anew if two builds are compared; otherwise moves the kernels' own memory.
void slots_renew(Contest *contest);

void slots_note_core(Contest *contest);

void slots_recheck(Contest *contest);

// Returns false if the contest was broken, and must start over.
bool slots_disarm(Contest *contest);

#endif
