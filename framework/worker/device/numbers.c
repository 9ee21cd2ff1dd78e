#include "worker/device/numbers.h"

#include "core/base.h"

#include <math.h>
#include <string.h>

void store_number(char *place, AssayNumberKind kind, int size, double value) {
    if (kind == ASSAY_FLOATING) {
        double stored;
        assay_store(size == 2 ? ASSAY_F16 : size == 4 ? ASSAY_F32 : ASSAY_F64, &stored, 0, value);
        memcpy(place, &stored, (size_t)size);
    } else {
        memcpy(place, &(int64_t){(int64_t)value}, (size_t)size);
    }
}

size_t store_planned_numbers(char place[MAX_PLANNED_BYTES], const AssayArg *arg) {
    memset(place, 0, MAX_PLANNED_BYTES);
    for (int i = 0; i < arg->count; i++)
        store_number(place + (ptrdiff_t)i * arg->size, arg->number_kind, arg->size,
                     arg->numbers[i]);
    return (size_t)room_of(arg->count) * (size_t)arg->size;
}

char *number_misfit(Number number, AssayNumberKind kind, int size) {
    if (kind == ASSAY_FLOATING)
        return NULL;
    const int bits = 8 * size;
    const double limit = ldexp(1, bits - (kind == ASSAY_SIGNED || bits == 64));
    if (number.is_real)
        return text_format("%g is a real number", number.value);
    if (!(number.value >= -ldexp(1, bits - 1) && number.value < limit))
        return text_format("%.0f does not fit", number.value);
    return NULL;
}
