#include <assay/operator.h>

#include <math.h>

void assay_ties_at_halves(const void *args, const AssayTensor *input, AssayRandom *random) {
    (void)args;
    const AssayTypeInfo *type = &assay_types[input->type];
    const double unit = type->is_float ? type->unit : ASSAY_UNIT;
    for (int row = 0; row < assay_rows(input->shape); row++) {
        AssayPoint at = assay_row_start(input->shape, row);
        for (; at.x < input->shape.width; at.x++) {
            const double tie = round(2 * assay_get(input, at)) / 2;
            const double step = ldexp(unit, ilogb(fmax(fabs(tie), 0.5)) + 1);
            assay_set(input, at, tie + step * (double)assay_random_int(random, -1, 1));
        }
    }
}
