// A first pass finds the extremes, and notes which rows may hold them. A second searches only
// those. F32 holds every value of the three types.
#include "reference/min_max_location.h"

#include "kernels/list.h"
#include "kernels/simd/masks.h"
#include "kernels/simd/numbers.h"
#include "kernels/simd/pixels.h"

#include <math.h>

typedef struct {
    float min, max;
} Span;

typedef struct {
    Span *rows;   // NaN for an extreme that falls short of an earlier row's
    Span *shares; // of each thread
    Span whole;
} State;

SPECIALISED vu8 splat(AssayType type, float value) {
    if (type == ASSAY_F32)
        return (vu8)f32_splat(value);
    return type == ASSAY_U8 ? u8_splat((uint8_t)value) : (vu8)s16_splat((int16_t)value);
}

SPECIALISED vu8 extreme(AssayType type, bool greatest, vu8 a, vu8 b) {
    if (type == ASSAY_F32)
        return (vu8)(greatest ? f32_max((vf32)a, (vf32)b) : f32_min((vf32)a, (vf32)b));
    if (type == ASSAY_S16)
        return (vu8)(greatest ? s16_max((vs16)a, (vs16)b) : s16_min((vs16)a, (vs16)b));
    return greatest ? u8_max(a, b) : u8_min(a, b);
}

SPECIALISED vu8 equal(AssayType type, vu8 a, vu8 b) {
    if (type == ASSAY_F32)
        return (vu8)((vf32)a == (vf32)b);
    return type == ASSAY_U8 ? (vu8)(a == b) : (vu8)((vs16)a == (vs16)b);
}

SPECIALISED float lane(AssayType type, vu8 values, int i) {
    if (type == ASSAY_F32)
        return ((vf32)values)[i];
    return type == ASSAY_U8 ? (float)values[i] : (float)((vs16)values)[i];
}

// Returns the record if the lanes reach or break it. Few rows break it, so few go lane by lane.
SPECIALISED float challenge(AssayType type, bool greatest, vu8 lanes, float *record) {
    const vu8 old = splat(type, *record);
    if (!mask_any(~equal(type, extreme(type, greatest, lanes, old), old)))
        return mask_any(equal(type, lanes, old)) ? *record : NAN;
    for (int i = 0; i < VECTOR_BYTES / number_size(type); i++)
        if (greatest ? lane(type, lanes, i) > *record : lane(type, lanes, i) < *record)
            *record = lane(type, lanes, i);
    return *record;
}

// The last vector of a row. One that is too short for that has its first element added.
SPECIALISED vu8 load_end(AssayType type, const uint8_t *row, ptrdiff_t bytes) {
    if (bytes >= VECTOR_BYTES)
        return u8_load(row + bytes - VECTOR_BYTES);
    vu8 values = splat(type, (float)assay_load(type, row, 0));
    memcpy(&values, row, (size_t)bytes);
    return values;
}

SPECIALISED void survey_rows(AssayType type, const AssayTensor *src, AssayRange rows,
                             State *state) {
    const ptrdiff_t bytes = src->shape.width * number_size(type);
    const float first = (float)assay_load(type, src->data, 0);
    Span record = {first, first};
    for (int y = rows.first; y < rows.end; y++) {
        const uint8_t *row = (const uint8_t *)src->data + y * src->stride * number_size(type);
        vu8 low = load_end(type, row, bytes);
        vu8 high = low;
#pragma GCC unroll 4
        for (ptrdiff_t x = 0; x < bytes - VECTOR_BYTES; x += VECTOR_BYTES) {
            const vu8 values = u8_load(row + x);
            low = extreme(type, false, low, values);
            high = extreme(type, true, high, values);
        }
        state->rows[y] = (Span){challenge(type, false, low, &record.min),
                                challenge(type, true, high, &record.max)};
    }
    state->shares[rows.thread] = record;
}

static void survey(const AssayCall *call, AssayRange rows) {
    const MinMaxLocation *op = call->args;
    if (op->type == ASSAY_U8)
        survey_rows(ASSAY_U8, &op->src, rows, call->state);
    else if (op->type == ASSAY_S16)
        survey_rows(ASSAY_S16, &op->src, rows, call->state);
    else
        survey_rows(ASSAY_F32, &op->src, rows, call->state);
}

SPECIALISED void search_as(AssayType type, const AssayTensor *src, int y, float value,
                           ListWriter *writer) {
    const int size = (int)number_size(type);
    const uint8_t *row = (const uint8_t *)src->data + y * src->stride * size;
    const vu8 wanted = splat(type, value);
    for (int x = 0, left = src->shape.width; left > 0;
         x += VECTOR_BYTES / size, left -= VECTOR_BYTES / size) {
        const vu8 values =
            bytes_load(row + (ptrdiff_t)x * size, assay_min(left, VECTOR_BYTES) * size);
        const vu8 found = equal(type, values, wanted);
        for (uint64_t bits = mask_any(found) ? mask_bits(size, found) & low_bits(left) : 0; bits;)
            list_add(writer, (int32_t[]){x + take_lowest_bit(&bits), y}, sizeof(int32_t[2]));
    }
}

static void search(const AssayTensor *src, int y, float value, ListWriter *writer) {
    if (src->type == ASSAY_U8)
        search_as(ASSAY_U8, src, y, value, writer);
    else if (src->type == ASSAY_S16)
        search_as(ASSAY_S16, src, y, value, writer);
    else
        search_as(ASSAY_F32, src, y, value, writer);
}

static void locate(const AssayCall *call, AssayRange rows) {
    const MinMaxLocation *op = call->args;
    const State *state = call->state;
    ListWriter minima = list_writer(&op->min.locations, &op->min.count);
    ListWriter maxima = list_writer(&op->max.locations, &op->max.count);
    for (int y = rows.first; y < rows.end; y++) {
        if (state->rows[y].min == state->whole.min)
            search(&op->src, y, state->whole.min, &minima);
        if (state->rows[y].max == state->whole.max)
            search(&op->src, y, state->whole.max, &maxima);
    }
    list_flush(&minima);
    list_flush(&maxima);
}

static void prepare(AssayCall *call) {
    const MinMaxLocation *op = call->args;
    State *state = call->state = assay_keep(call, sizeof *state);
    state->rows = assay_scratch(call, (size_t)op->shape.height * sizeof(Span));
    state->shares = assay_scratch(call, (size_t)call->threads * sizeof(Span));
}

static void run(const AssayCall *call) {
    const MinMaxLocation *op = call->args;
    State *state = call->state;
    assay_parallel(call, op->shape.height, survey);
    Span whole = state->shares[0];
    for (int i = 1; i < assay_min(call->threads, op->shape.height); i++)
        whole =
            (Span){fminf(whole.min, state->shares[i].min), fmaxf(whole.max, state->shares[i].max)};
    state->whole = whole;
    assay_set(&op->min.value, (AssayPoint){0}, (double)whole.min);
    assay_set(&op->max.value, (AssayPoint){0}, (double)whole.max);
    list_clear(&op->min.count);
    list_clear(&op->max.count);
    assay_parallel(call, op->shape.height, locate);
}

ASSAY_KERNELS({"MinMaxLocation", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {U8_LANES, 1}})
