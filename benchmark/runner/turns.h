// Lets jobs check their cases side by side, while whatever is measured has the machine to itself.
#ifndef ASSAY_BENCHMARK_TURNS_H
#define ASSAY_BENCHMARK_TURNS_H

// Round all that a job does for a case.
void turn_begin(void);
void turn_end(void);

// Waits until every other job is waiting too, and later lets them go on. A program that measures
// on one job takes no turns, and then these do nothing.
void turn_go_alone(void);
void turn_rejoin(void);

#endif
