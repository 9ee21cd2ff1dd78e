#include "benchmark/runner/statistics.h"

#include "core/base.h"

#include <math.h>
#include <stdlib.h>

static int compare_reals(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Each value lies below the true median with a chance of one half, so their number is binomial.
int median_rank(int count, double risk) {
    double log_chance = -count * log(2); // that exactly `rank` lie below
    double tail = 0;
    int rank = 0;
    for (; 2 * rank < count; rank++) {
        tail += exp(log_chance);
        if (2 * tail > risk)
            break;
        log_chance += log((double)(count - rank) / (rank + 1));
    }
    return rank;
}

Interval median_interval(double *values, int count, double risk) {
    qsort(values, (size_t)count, sizeof *values, compare_reals);
    const int rank = assay_max(median_rank(count, risk), 1);
    return (Interval){(values[(count - 1) / 2] + values[count / 2]) / 2, values[rank - 1],
                      values[count - rank]};
}

Interval grouped_interval(const double *values, const int *groups, int count, double risk) {
    double *sorted = duplicate(values, (size_t)count * sizeof *values);
    double *medians = allocate((size_t)count, sizeof *medians);
    int group_count = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && groups[end] == groups[first])
            end++;
        medians[group_count++] = median_interval(sorted + first, end - first, risk).middle;
    }
    const Interval of_groups = median_interval(medians, group_count, risk);
    const Interval of_values = median_interval(sorted, count, risk);
    free(medians);
    free(sorted);
    return (Interval){of_values.middle, fmin(of_values.low, of_groups.low),
                      fmax(of_values.high, of_groups.high)};
}

double relative_spread(double *values, int count) {
    const double median = median_interval(values, count, 1).middle;
    return (values[count - 1 - count / 4] - values[count / 4]) / median;
}

double interval_radius(Interval interval) {
    return fmax(interval.high - interval.middle, interval.middle - interval.low) / interval.middle;
}
