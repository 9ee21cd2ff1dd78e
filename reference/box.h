// A rectangle of one plane, and the totals over it that pooling needs.
#ifndef ASSAY_REFERENCE_BOX_H
#define ASSAY_REFERENCE_BOX_H

#include <assay/layout.h>

#include <math.h>

// The places from `first` up to `end`.
typedef struct {
    int first, end;
} Interval;

typedef struct {
    Interval columns, rows;
} Box;

static inline int interval_size(Interval interval) {
    return interval.end - interval.first;
}

static inline Interval interval_within(Interval interval, int size) {
    return (Interval){assay_clamp(interval.first, 0, size), assay_clamp(interval.end, 0, size)};
}

// The totals of the stored numbers less the zero point.
typedef struct {
    double largest, sum, magnitude, squares;
    int count;
    int terms; // how many are not zero, since adding a zero is exact
} BoxTotals;

// The box is logical, and lies within the tensor.
static inline BoxTotals box_totals(const AssayTensor *tensor, Box box, int channel, int batch) {
    BoxTotals totals = {.largest = -HUGE_VAL};
    for (int y = box.rows.first; y < box.rows.end; y++) {
        for (int x = box.columns.first; x < box.columns.end; x++) {
            const double value =
                assay_get_logical(tensor, (AssayPoint){x, y, channel, batch}) - tensor->zero_point;
            totals.largest = value > totals.largest || isnan(value) ? value : totals.largest;
            totals.sum += value;
            totals.magnitude += fabs(value);
            totals.squares += value * value;
            totals.count++;
            totals.terms += value != 0;
        }
    }
    return totals;
}

#endif
