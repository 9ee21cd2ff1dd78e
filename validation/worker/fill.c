#include "validation/worker/fill.h"

#include "core/base.h"
#include "core/tensor.h"

#include <math.h>
#include <stdlib.h>

// A domain made definite for one type.
typedef struct {
    double low, high;       // of ordinary data
    double lowest, highest; // that kernels must handle
    bool is_float, special;
} Range;

static Range input_range(const Instance *instance, int index) {
    const AssayDomain *domain = &instance->op->tensors[index].domain;
    const AssayTypeInfo *type = &assay_types[instance->plan.tensors[index].type];
    if (!type->is_float) {
        const bool given = domain->whole_low != 0 || domain->whole_high != 0;
        const double low = given ? fmax(domain->whole_low, type->lowest) : type->lowest;
        const double high = given ? fmin(domain->whole_high, type->highest) : type->highest;
        return (Range){low, high, low, high, false, false};
    }
    const bool given = domain->low != 0 || domain->high != 0;
    Range range = {given ? fmax(domain->low, type->lowest) : -1,
                   given ? fmin(domain->high, type->highest) : 1, .is_float = true,
                   .special = domain->special};
    const double extreme = fmin(domain->extreme, type->highest);
    range.lowest = range.low < 0 ? fmin(range.low, -extreme) : range.low;
    range.highest = fmax(range.high, extreme);
    return range;
}

bool fill_applies(const Instance *instance, Fill fill) {
    if (fill == FILL_RANDOM || fill == FILL_SECOND || fill == FILL_LATER)
        return true;
    if (fill == FILL_TIES)
        return instance->op->ties != NULL;
    for (int i = 0; i < instance->tensor_count; i++) {
        if (!instance_has(instance, i, ASSAY_INPUT) || instance->op->tensors[i].domain.always_drawn)
            continue;
        const Range range = input_range(instance, i);
        if ((fill != FILL_INTEGERS || range.is_float) && (fill != FILL_SPECIAL || range.special) &&
            (fill != FILL_NEGATIVE || range.lowest < range.low) &&
            (fill != FILL_SAME_SIGN || range.low < 0))
            return true;
    }
    return false;
}

AssayData fill_data_kind(Fill fill) {
    if (fill == FILL_INTEGERS)
        return ASSAY_DATA_INTEGERS;
    return fill < FILL_HIGHEST ? ASSAY_DATA_INDEPENDENT : ASSAY_DATA_ARBITRARY;
}

static double between(const Range *range, double low, AssayRandom *random) {
    if (range->is_float)
        return assay_random_real(random, low, range->high);
    return (double)assay_random_int(random, (int64_t)low, (int64_t)range->high);
}

// Never 0, which would hide a missing term.
static double small_integer(const Range *range, AssayRandom *random) {
    const uint64_t bits = assay_random_bits(random);
    const double size = (double)(1 + bits % ASSAY_SMALL_INTEGER);
    return range->low < 0 && bits >> 63 ? -size : size;
}

static double extreme_value(const Range *range, AssayRandom *random) {
    if (!range->is_float) {
        const double ends[] = {range->low, fmin(range->low + 1, range->high), range->high,
                               fmax(range->high - 1, range->low)};
        return ends[assay_random_bits(random) % 4];
    }
    // Every magnitude from a tenth or so of the ordinary ones up to the extreme is as likely.
    const int least = ilogb(fmax(fabs(range->low), fabs(range->high))) - 3;
    const int most = assay_max(ilogb(fmax(-range->lowest, range->highest)), least);
    const double size =
        ldexp(assay_random_real(random, 1, 2), (int)assay_random_int(random, least, most));
    const double value = assay_random_bits(random) & 1 ? -size : size;
    return fmin(fmax(value, range->lowest), range->highest);
}

static double draw(const Range *range, Fill fill, int parity, AssayRandom *random) {
    static const double SPECIALS[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0};
    // Far enough down for an exponential to vanish, and near enough for values to differ.
    static const double VERY_NEGATIVE = -1000;
    if (fill == FILL_HIGHEST || fill == FILL_LOWEST || fill == FILL_ALTERNATING)
        return fill == FILL_LOWEST || (fill == FILL_ALTERNATING && parity) ? range->lowest
                                                                           : range->highest;
    if (fill == FILL_INTEGERS && range->is_float)
        return small_integer(range, random);
    if (fill == FILL_SAME_SIGN)
        return between(range, fmin(fmax(range->low, 0), range->high), random);
    if (fill == FILL_EXTREMES)
        return extreme_value(range, random);
    if (fill == FILL_NEGATIVE && range->lowest < range->low)
        return fmax(range->lowest - range->low, VERY_NEGATIVE) + between(range, range->low, random);
    if (fill == FILL_SPECIAL && range->special && assay_random_bits(random) % 4 == 0)
        return SPECIALS[assay_random_bits(random) % ASSAY_COUNT(SPECIALS)];
    return between(range, range->low, random);
}

void fill_input(const Instance *instance, int index, const AssayTensor *tensor, Fill fill,
                uint64_t seed) {
    const int identity[] = {index, (int)fill};
    AssayRandom random = {hash_bytes(seed, identity, sizeof identity)};
    const Range range = input_range(instance, index);
    for (int row = 0; row < assay_rows(tensor->shape); row++) {
        void *data = assay_row(tensor, row);
        for (int x = 0; x < tensor->shape.width; x++)
            assay_store(tensor->type, data, x, draw(&range, fill, (x + row) & 1, &random));
    }
}
