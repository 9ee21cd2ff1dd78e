// Medians, with intervals that assume no distribution.
#ifndef ASSAY_BENCHMARK_STATISTICS_H
#define ASSAY_BENCHMARK_STATISTICS_H

#include <stdbool.h>

// The chance that an interval misses the truth.
#define USUAL_RISK 0.05

// The fewest values that give a 95% interval.
enum { LEAST_SAMPLES = 6 };

typedef struct {
    double middle, low, high;
} Interval;

// The largest k for which the k-th least and the k-th greatest of `count` values miss the true
// median with a chance of at most `risk`. It is 0 if even the extremes miss it more often.
int median_rank(int count, double risk);

// Sorts the values, of which there must be one or more. With too few, it spans them all.
Interval median_interval(double *values, int count, double risk);

// For values in groups that may each have a bias of their own: wide enough for the values, and also
// for the groups' medians. The values of a group follow one another.
Interval grouped_interval(const double *values, const int *groups, int count, double risk);

// The distance between the quartiles, over the median. Sorts the values.
double relative_spread(double *values, int count);

// The wider half, over the middle.
double interval_radius(Interval interval);

#endif
