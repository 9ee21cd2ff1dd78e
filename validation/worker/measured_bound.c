#include "validation/worker/measured_bound.h"

#include <math.h>

// A kernel may be off by as much as so many roundings of its inputs would make it, and by so many
// of its result.
static const double INPUT_ROUNDINGS = 32, RESULT_ROUNDINGS = 16;

// The spread is twice the worst error of the reference's order, which may be the kernel's error and
// the reference's together. Another order may have larger partial sums.
static const double SPREADS = 2;

// Independent roundings add up as the root of their number. This is about ten standard deviations.
static const double RANDOM_WALKS = 4;

// A GPU may flush a subnormal to zero.
static const double FLUSHED = 0x1p-125;

static double greater(double a, double b) {
    return a > b ? a : b;
}

BoundParts measured_bound(const Response *response, const DataSet *set, int output,
                          size_t element) {
    const AssayTensor *right = &set->tensors[output];
    const double size = fabs(assay_load(right->type, right->data, (ptrdiff_t)element));
    const double spread = response->outputs[output].spread[element];
    const double shift = response->outputs[output].shift[element];
    const double ulp = ulp_of(right->type, size);
    const double least = RESULT_ROUNDINGS * ASSAY_UNIT * size + ulp + FLUSHED;
    // In floats the reference overflows here, so only a gross error can be told.
    if (isnan(shift) || isnan(spread))
        return (BoundParts){.of_rounding = WIDEST_USEFUL_SHARE * size, .least = least};

    const bool is_stress = set->kind == ASSAY_DATA_ARBITRARY;
    const double per_rounding = shift * ASSAY_UNIT / response->step;
    // A shift as large as the result has saturated, and so cannot be scaled down.
    const double of_inputs = is_stress && shift > size / 2 ? shift : INPUT_ROUNDINGS * per_rounding;
    const double roundings = is_stress ? response->terms / 2 : RANDOM_WALKS * sqrt(response->terms);
    // One ulp of the spread is the rounding of the result itself. The errors of two sums may cancel
    // in one element when both round the same way, so it gets at least its share of all spreads.
    const double own_spread =
        greater(spread - ulp, shift * response->outputs[output].spread_per_shift);
    const double of_rounding =
        greater(SPREADS * own_spread, roundings * greater(per_rounding, ASSAY_UNIT * size));
    const double of_row = response->row_terms * ASSAY_UNIT * size;
    return (BoundParts){of_inputs, greater(of_rounding, of_row), least};
}
