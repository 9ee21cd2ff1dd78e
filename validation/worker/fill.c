#include "validation/worker/fill.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/marks.h"
#include "worker/long_work.h"

#include <math.h>
#include <stdlib.h>

enum { PIECE = 1 << 14, SPIKE_MARKS = 40, NAN_MARKS = 2, MOST_RUN = 40 };

// An outlier is so many times the ordinary values, where the domain has room for it.
static const double OUTLIER_RATIO = 1024, SPIKES_PER_SUM = 3, MOST_SPIKE_SHARE = 0.25;

static const char *const CONTEXTS[FILL_COUNT] = {
    [FILL_INTEGERS] = "with small integers as data",
    [FILL_RANDOM] = "with random data",
    [FILL_RETOUCHED] = "with random data, of which a few elements changed since the last call",
    [FILL_SECOND] = "with random data",
    [FILL_HIGHEST] = "with every input at its highest",
    [FILL_LOWEST] = "with every input at its lowest",
    [FILL_ALTERNATING] = "with inputs that alternate between their extremes",
    [FILL_SAME_SIGN] = "with inputs of one sign",
    [FILL_EXTREMES] = "with extreme inputs",
    [FILL_NEGATIVE] = "with inputs that are all very negative",
    [FILL_TIES] = "with inputs on and beside ties",
    [FILL_SPECIAL] = "with NaN and infinities among the inputs",
    [FILL_SPARSE] = "with zeros among the inputs",
    [FILL_ZEROS] = "with an input that is all zero",
    [FILL_SPIKES] = "with an input that is zero but for a few elements",
    [FILL_OUTLIERS_LAST] = "with one outlier in each line of an input",
    [FILL_OUTLIERS_FIRST] = "with one outlier in each line of an input",
    [FILL_MASKED] = "with some elements masked by minus infinity",
    [FILL_MOSTLY_MASKED] = "with most elements masked by minus infinity",
    [FILL_NAN] = "with a few NaNs in an input",
};

const AssayStress *fill_stress(const AssayOperator *op, Fill fill) {
    return fill >= FILL_OWN && op->stresses[fill - FILL_OWN].rewrite
               ? &op->stresses[fill - FILL_OWN]
               : NULL;
}

const char *fill_context(const AssayOperator *op, Fill fill) {
    const AssayStress *stress = fill_stress(op, fill);
    return stress ? stress->context : CONTEXTS[fill];
}

// A fixture's domain, with the limits that one element type gives it.
typedef struct {
    double low, high;       // of ordinary data
    double lowest, highest; // that kernels must handle
    bool is_float, special, confined;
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
                   .special = domain->special, .confined = domain->confined};
    const double extreme = fmin(domain->extreme, type->highest);
    range.lowest = range.low < 0 ? fmin(range.low, -extreme) : range.low;
    range.highest = fmax(range.high, extreme);
    return range;
}

void fill_limits(const Instance *instance, int index, double *lowest, double *highest) {
    const AssayDomain *domain = &instance->op->tensors[index].domain;
    const AssayTypeInfo *type = &assay_types[instance->plan.tensors[index].type];
    const Range range = input_range(instance, index);
    const bool is_open =
        type->is_float && domain->low == 0 && domain->high == 0 && domain->extreme == 0;
    *lowest = is_open ? type->lowest : range.lowest;
    *highest = is_open ? type->highest : range.highest;
}

bool fill_needs_drawing(const Instance *instance, int index) {
    const AssayDomain *domain = &instance->op->tensors[index].domain;
    return domain->always_drawn ||
           (domain->whole_drawn && !assay_types[instance->plan.tensors[index].type].is_float);
}

static bool is_free(const Instance *instance, int index) {
    return instance_has(instance, index, ASSAY_INPUT) && !instance->plan.tensors[index].unread &&
           !fill_needs_drawing(instance, index) && !instance_is_fixed(instance, index);
}

// The input that gets a pattern, or -1.
static int first_input(const Instance *instance) {
    for (int i = 0; i < instance->tensor_count; i++)
        if (is_free(instance, i))
            return i;
    return -1;
}

static bool pattern_applies(const Instance *instance, Fill fill) {
    const int index = first_input(instance);
    if (index < 0 || fill < FILL_MASKED)
        return index >= 0;
    const AssayOperator *op = instance->op;
    return input_range(instance, index).is_float &&
           (fill == FILL_NAN ? op->nan_rule == ASSAY_NAN_KEPT || op->nan_rule == ASSAY_NAN_FREE
                             : op->tensors[index].domain.masked);
}

bool fill_applies(const Instance *instance, Fill fill) {
    if (fill == FILL_RANDOM || fill == FILL_RETOUCHED || fill == FILL_SECOND)
        return true;
    if (fill == FILL_TIES)
        return instance->op->ties != NULL;
    if (fill >= FILL_OWN)
        return fill_stress(instance->op, fill) != NULL;
    if (fill >= FILL_ZEROS)
        return pattern_applies(instance, fill);
    for (int i = 0; i < instance->tensor_count; i++) {
        if (!is_free(instance, i))
            continue;
        const Range range = input_range(instance, i);
        if ((fill != FILL_INTEGERS || range.is_float) && (fill != FILL_SPECIAL || range.special) &&
            (fill != FILL_NEGATIVE || range.lowest < range.low) &&
            (fill != FILL_SAME_SIGN || range.low < 0))
            return true;
    }
    return false;
}

Fill fill_for_input(const Instance *instance, int index, Fill fill) {
    if (fill == FILL_RETOUCHED || (fill == FILL_SECOND && instance->plan.tensors[index].constant))
        return FILL_RANDOM;
    if (fill >= FILL_ZEROS && fill < FILL_OWN && index != first_input(instance))
        return FILL_RANDOM;
    if (fill == FILL_SPARSE && !is_free(instance, index))
        return FILL_INTEGERS;
    return fill_is_ordinary(fill) || is_free(instance, index) ? fill : FILL_RANDOM;
}

AssayData fill_data_kind(Fill fill) {
    if (fill == FILL_INTEGERS || fill == FILL_SPARSE)
        return ASSAY_DATA_INTEGERS;
    return fill < FILL_HIGHEST ? ASSAY_DATA_INDEPENDENT : ASSAY_DATA_ARBITRARY;
}

bool keeps_sums_exact(const AssayTensor *input) {
    for (size_t i = 0; assay_types[input->type].is_float && i < assay_elements(input->shape); i++) {
        const double value = assay_load(input->type, input->data, (ptrdiff_t)i);
        if (value != floor(value) || fabs(value) > ASSAY_SMALL_INTEGER)
            return false;
    }
    return true;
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
    const double whole = range->low < 0 && bits >> 63 ? -size : size;
    if (!range->confined)
        return whole;
    // A power of two keeps sums exact.
    const double room = fmax(-range->low, range->high) / ASSAY_SMALL_INTEGER;
    const double scaled = room < 1 ? ldexp(whole, ilogb(room)) : whole;
    const double inside = scaled > range->high ? -scaled : scaled;
    return inside >= range->low && inside <= range->high ? inside
                                                         : between(range, range->low, random);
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
    if ((fill == FILL_INTEGERS || fill == FILL_SPARSE) && range->is_float)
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

typedef struct {
    const AssayTensor *tensor;
    Range range;
    Fill fill;
    uint64_t seed;
    double blank;       // the value nearest to zero, or a mask
    double spike_share; // of the elements
} Filling;

// How many elements one result may sum, at a guess.
static double sum_length(const Instance *instance, const AssayTensor *input) {
    double outputs = 0;
    for (int i = 0; i < instance->tensor_count; i++)
        if (instance_has(instance, i, ASSAY_OUTPUT))
            outputs += shape_volume(instance->plan.tensors[i].shape);
    const double terms = fmax(instance->plan.flops / 2, shape_volume(input->shape));
    return fmax(terms / fmax(outputs, 1), mark_line_length(input->shape));
}

static double outlier(const Range *range, bool is_low) {
    const double end = is_low ? range->low : range->high;
    return fmin(fmax(OUTLIER_RATIO * end, range->lowest), range->highest);
}

// An ordinary value for data with outliers. Where the domain leaves the outliers no room to grow,
// the other values shrink instead.
static double beside_outliers(const Filling *filling, double value) {
    const Range *range = &filling->range;
    if (!range->is_float)
        return round((7 * (range->low + range->high) / 2 + value) / 8);
    const double room = range->high > 0 ? outlier(range, false) / range->high : 1;
    return filling->blank + (value - filling->blank) * room / OUTLIER_RATIO;
}

// A stretch of the tensor that is all blank, or has no blanks.
typedef struct {
    int left;
    bool is_blank;
} Streak;

static bool is_in_blank_streak(Streak *streak, AssayRandom *random) {
    if (streak->left-- == 0) {
        const uint64_t bits = assay_random_bits(random);
        *streak = (Streak){bits % 8 == 0 ? (int)((bits >> 8) % MOST_RUN) : 0, bits >> 63};
    }
    return streak->is_blank;
}

static double next_value(const Filling *filling, int parity, Streak *streak, AssayRandom *random) {
    const Fill fill = filling->fill;
    if (fill == FILL_ZEROS ||
        ((fill == FILL_SPARSE || fill == FILL_MASKED) && is_in_blank_streak(streak, random)) ||
        ((fill == FILL_SPIKES || fill == FILL_MOSTLY_MASKED) &&
         assay_random_real(random, 0, 1) >= filling->spike_share))
        return filling->blank;
    const double value = draw(&filling->range, fill, parity, random);
    const bool has_outliers = fill == FILL_OUTLIERS_LAST || fill == FILL_OUTLIERS_FIRST;
    return has_outliers ? beside_outliers(filling, value) : value;
}

static void fill_piece(const void *context, int64_t piece) {
    const Filling *filling = context;
    const AssayTensor *tensor = filling->tensor;
    AssayRandom random = {hash_bytes(filling->seed, &piece, sizeof piece)};
    Streak streak = {0};
    const int first = (int)piece * PIECE;
    const int end = assay_min(first + PIECE, (int)assay_elements(tensor->shape));
    int x = first % tensor->shape.width;
    int row = first / tensor->shape.width;
    for (int i = first; i < end; i++) {
        const double value = next_value(filling, (x + row) & 1, &streak, &random);
        assay_store(tensor->type, tensor->data, i, value);
        // Rounding the bits of such a NaN carries into its sign.
        if (isnan(value) && tensor->type == ASSAY_F32 && i % 2)
            memcpy((float *)tensor->data + i, &(uint32_t){INT32_MAX}, sizeof(float));
        x = x + 1 < tensor->shape.width ? x + 1 : 0;
        row += x == 0;
    }
}

// The outlier at mark 0 is the greatest, so that it stands out in the whole tensor as well as in
// its line. The least value lies at the other end.
static void add_outliers(const Filling *filling, AssayRandom *random) {
    const AssayTensor *tensor = filling->tensor;
    const bool mirrored = filling->fill == FILL_OUTLIERS_FIRST;
    const double greatest = outlier(&filling->range, false);
    const double middle = beside_outliers(filling, filling->range.high);
    AssayPoint least = shape_point(tensor->shape, mirrored ? assay_elements(tensor->shape) - 1 : 0);
    assay_set(tensor, least, outlier(&filling->range, true));
    for (int mark = 0; mark < mark_line_count(tensor->shape); mark++) {
        const double share = mark == 0 ? 1 : assay_random_real(random, 0.5, 0.875);
        assay_set(tensor, mark_point(tensor->shape, mark, mirrored, random),
                  middle + (greatest - middle) * share);
    }
}

static void add_marks(const Filling *filling) {
    const AssayTensor *tensor = filling->tensor;
    const Fill fill = filling->fill;
    AssayRandom random = {filling->seed};
    if (fill == FILL_OUTLIERS_LAST || fill == FILL_OUTLIERS_FIRST)
        add_outliers(filling, &random);
    // A small tensor gets fewer spikes, so that it stays sparse.
    const int spikes = assay_min(SPIKE_MARKS, (int)assay_elements(tensor->shape) / 8 + 1);
    for (int i = 0; i < spikes && (fill == FILL_SPIKES || fill == FILL_MOSTLY_MASKED); i++) {
        const AssayPoint at = mark_point(tensor->shape, i, false, &random);
        assay_set(tensor, at, between(&filling->range, filling->range.low, &random));
    }
    for (int i = 0; i < NAN_MARKS && fill == FILL_NAN; i++)
        assay_set(tensor,
                  i == 0 ? inner_point(tensor, &random)
                         : mark_point(tensor->shape, 0, true, &random),
                  NAN);
}

void fill_input(const Instance *instance, int index, const AssayTensor *tensor, Fill fill,
                uint64_t seed) {
    const int identity[] = {index, (int)fill};
    Filling filling = {.tensor = tensor,
                       .range = input_range(instance, index),
                       .fill = fill,
                       .seed = hash_bytes(seed, identity, sizeof identity),
                       .spike_share =
                           fmin(SPIKES_PER_SUM / sum_length(instance, tensor), MOST_SPIKE_SHARE)};
    filling.blank = fill == FILL_MASKED || fill == FILL_MOSTLY_MASKED
                        ? -INFINITY
                        : fmin(fmax(tensor->zero_point, filling.range.low), filling.range.high);
    // Small integers stay whole, even in a domain that has no zero.
    if (fill == FILL_SPARSE && !filling.range.confined)
        filling.blank = ceil(filling.blank);
    long_work_share(assay_ceil_div((int)assay_elements(tensor->shape), PIECE), fill_piece,
                    &filling);
    add_marks(&filling);
}
