#include "core/tensor.h"

#include <float.h>
#include <math.h>
#include <string.h>

const AssayTypeInfo assay_types[ASSAY_TYPE_COUNT] = {
    [ASSAY_U8] = {"U8", 1, false, 0, UINT8_MAX},
    [ASSAY_S16] = {"S16", 2, false, INT16_MIN, INT16_MAX},
    [ASSAY_U16] = {"U16", 2, false, 0, UINT16_MAX},
    [ASSAY_S32] = {"S32", 4, false, INT32_MIN, INT32_MAX},
    [ASSAY_U32] = {"U32", 4, false, 0, UINT32_MAX},
    [ASSAY_F16] = {"F16", 2, true, -65504, 65504},
    [ASSAY_F32] = {"F32", 4, true, -FLT_MAX, FLT_MAX},
    [ASSAY_QASYMM8] = {"QASYMM8", 1, false, 0, UINT8_MAX},
    [ASSAY_QASYMM8_SIGNED] = {"QASYMM8_SIGNED", 1, false, INT8_MIN, INT8_MAX},
    [ASSAY_F64] = {"F64", 8, true, -DBL_MAX, DBL_MAX},
};

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00 };

uint16_t assay_half_from_double(double value) {
    const uint16_t sign = signbit(value) ? HALF_SIGN : 0;
    const double magnitude = fabs(value);
    if (!(magnitude < 65520))
        return sign | (isnan(value) ? HALF_NAN : HALF_INFINITY);
    if (magnitude < 0x1p-14)
        return sign | (uint16_t)lrint(magnitude * 0x1p24);
    enum { DROPPED = 52 - 10 };
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    bits += (1ULL << (DROPPED - 1)) - 1 + ((bits >> DROPPED) & 1);
    return sign | (uint16_t)((bits >> DROPPED) - ((1023U - 15) << 10));
}

double assay_round_to(AssayType type, double value) {
    if (type == ASSAY_F32)
        return (float)value;
    if (type == ASSAY_F16)
        return assay_half_to_float(assay_half_from_double(value));
    if (type == ASSAY_F64)
        return value;
    const AssayTypeInfo *info = &assay_types[type];
    if (!(value > info->lowest))
        return info->lowest;
    return value < info->highest ? rint(value) : info->highest;
}

void assay_store(AssayType type, void *data, ptrdiff_t index, double value) {
    if (type == ASSAY_F32)
        ((float *)data)[index] = (float)value;
    else if (type == ASSAY_F16)
        ((uint16_t *)data)[index] = assay_half_from_double(value);
    else if (type == ASSAY_F64)
        ((double *)data)[index] = value;
    else if (assay_types[type].size == 1)
        ((uint8_t *)data)[index] = (uint8_t)(int64_t)assay_round_to(type, value);
    else if (assay_types[type].size == 2)
        ((uint16_t *)data)[index] = (uint16_t)(int64_t)assay_round_to(type, value);
    else
        ((uint32_t *)data)[index] = (uint32_t)(int64_t)assay_round_to(type, value);
}

void tensor_make_dense(AssayTensor *tensor) {
    tensor->stride = tensor->shape.width;
    tensor->plane_stride = tensor->stride * tensor->shape.height;
    // Unsigned, because a shape past the limit gets here before it is refused.
    tensor->batch_stride = (ptrdiff_t)((size_t)tensor->plane_stride * tensor->shape.channels);
    tensor->offset = 0;
}

AssayTensor assay_tensor(AssayType type, AssayShape shape) {
    AssayTensor tensor = {.type = type, .shape = shape, .scale = 1};
    tensor_make_dense(&tensor);
    return tensor;
}

size_t tensor_span(const AssayTensor *tensor) {
    const AssayShape shape = tensor->shape;
    const AssayPoint last = {shape.width - 1, shape.height - 1, shape.channels - 1,
                             shape.batches - 1};
    return (size_t)(assay_index(tensor, last) + 1) * (size_t)assay_types[tensor->type].size;
}

AssayPoint shape_point(AssayShape shape, size_t index) {
    AssayPoint at = assay_row_start(shape, (int)(index / (size_t)shape.width));
    at.x = (int)(index % (size_t)shape.width);
    return at;
}

double shape_volume(AssayShape shape) {
    return (double)shape.width * shape.height * shape.channels * shape.batches;
}

bool shape_equal(AssayShape a, AssayShape b) {
    return a.width == b.width && a.height == b.height && a.channels == b.channels &&
           a.batches == b.batches;
}

void tensor_copy(const AssayTensor *dst, const AssayTensor *src) {
    if (dst->type == src->type && assay_is_dense(dst) && assay_is_dense(src)) {
        memcpy(dst->data, src->data, assay_bytes(src));
        return;
    }
    for (int row = 0; row < assay_rows(src->shape); row++) {
        void *to = assay_row(dst, row);
        const void *from = assay_row(src, row);
        if (dst->type == src->type)
            memcpy(to, from, assay_row_bytes(src));
        else
            for (int x = 0; x < src->shape.width; x++)
                assay_store(dst->type, to, x, assay_load(src->type, from, x));
    }
}

void tensor_fill(const AssayTensor *tensor, double value) {
    for (int row = 0; row < assay_rows(tensor->shape); row++) {
        void *data = assay_row(tensor, row);
        for (int x = 0; x < tensor->shape.width; x++)
            assay_store(tensor->type, data, x, value);
    }
}

void tensor_fill_bytes(const AssayTensor *tensor, int byte) {
    if (assay_is_dense(tensor))
        memset(tensor->data, byte, assay_bytes(tensor));
    else
        for (int row = 0; row < assay_rows(tensor->shape); row++)
            memset(assay_row(tensor, row), byte, assay_row_bytes(tensor));
}
