// The image is read once. Each thread keeps its minimum and maximum so far, with their locations. A
// row that equals or beats one of them is searched again while it is still in the cache. F32 holds
// every value of the three types exactly.
#include "reference/min_max_location.h"

#include "kernels/common/list.h"
#include "kernels/simd/masks.h"
#include "kernels/simd/numbers.h"

// A chunk has 64 elements, so that one bit for each fills a word.
enum { CHUNK = 64, STEP_BYTES = 4 * VECTOR_BYTES, PREFETCH_BYTES = 4096 };

typedef struct {
    int32_t x, y;
} Place;

typedef struct {
    float value;
    int count, room;
    Place *places; // has CHUNK entries to spare beyond `room`
} Extremum;

typedef struct {
    Extremum min, max;
} ThreadState;

// `bytes` hold at least a chunk: a narrower row is repeated to fill one.
typedef struct {
    const uint8_t *bytes;
    int width, y;
} Row;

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

SPECIALISED vu8 extreme_of_four(AssayType type, bool greatest, const uint8_t *from) {
    vu8 pairs[2];
    for (int i = 0; i < 2; i++, from += 2 * VECTOR_BYTES)
        pairs[i] = extreme(type, greatest, u8_load(from), u8_load(from + VECTOR_BYTES));
    return extreme(type, greatest, pairs[0], pairs[1]);
}

SPECIALISED vu8 equal(AssayType type, vu8 a, vu8 b) {
    if (type == ASSAY_F32)
        return (vu8)((vf32)a == (vf32)b);
    return type == ASSAY_U8 ? (vu8)(a == b) : (vu8)((vs16)a == (vs16)b);
}

SPECIALISED uint64_t equal_bits(AssayType type, vu8 a, vu8 b) {
    return type == ASSAY_U8 ? u8_equal_bits(a, b)
                            : mask_bits((int)number_size(type), equal(type, a, b));
}

SPECIALISED float lane(AssayType type, vu8 values, int i) {
    if (type == ASSAY_F32)
        return ((vf32)values)[i];
    return type == ASSAY_U8 ? (float)values[i] : (float)((vs16)values)[i];
}

SPECIALISED uint64_t find(AssayType type, const uint8_t *chunk, vu8 wanted) {
    const int size = (int)number_size(type);
    uint64_t found = 0;
#pragma GCC unroll 16
    for (int i = 0; i < CHUNK; i += VECTOR_BYTES / size)
        found |= equal_bits(type, u8_load(chunk + i * size), wanted) << i;
    return found;
}

SPECIALISED float best_lane(AssayType type, bool greatest, vu8 lanes) {
    float best = lane(type, lanes, 0);
    for (int i = 1; i < VECTOR_BYTES / number_size(type); i++)
        if (greatest ? lane(type, lanes, i) > best : lane(type, lanes, i) < best)
            best = lane(type, lanes, i);
    return best;
}

// The last chunk overlaps the one before, so that it is whole.
SPECIALISED ptrdiff_t last_chunk(Row row) {
    return assay_max(row.width - CHUNK, 0);
}

SPECIALISED void append_places(Extremum *extremum, uint64_t found, ptrdiff_t x, int y) {
    assert(extremum->count < extremum->room);
    while (found != 0)
        extremum->places[extremum->count++] = (Place){(int)x + take_lowest_bit(&found), y};
}

// Once the list is full, places are only counted, which takes no branch.
SPECIALISED void search(AssayType type, Row row, Extremum *extremum, vu8 value) {
    const ptrdiff_t size = number_size(type);
    const ptrdiff_t last = last_chunk(row);
    ptrdiff_t x = 0;
    for (; x < last && extremum->count < extremum->room; x += CHUNK)
        append_places(extremum, find(type, row.bytes + x * size, value), x, row.y);
#pragma GCC unroll 4
    for (; x < last; x += CHUNK)
        extremum->count += __builtin_popcountll(find(type, row.bytes + x * size, value));
    const uint64_t found =
        find(type, row.bytes + last * size, value) & low_bits(row.width) & ~low_bits(x - last);
    if (extremum->count < extremum->room)
        append_places(extremum, found, last, row.y);
    else
        extremum->count += __builtin_popcountll(found);
}

// One of `lanes` holds the row's extreme value. Few rows beat the best so far, so the slow search
// across lanes is rare.
SPECIALISED void update_extremum(AssayType type, bool greatest, Row row, vu8 lanes,
                                 Extremum *extremum) {
    const vu8 old = splat(type, extremum->value);
    if (mask_any(~equal(type, extreme(type, greatest, lanes, old), old))) {
        extremum->value = best_lane(type, greatest, lanes);
        extremum->count = 0;
    } else if (!mask_any(equal(type, lanes, old))) {
        return;
    }
    search(type, row, extremum, splat(type, extremum->value));
}

SPECIALISED void scan_row(AssayType type, Row row, ThreadState *local) {
    const ptrdiff_t end = (last_chunk(row) + CHUNK) * number_size(type) - VECTOR_BYTES;
    vu8 low = u8_load(row.bytes + end);
    vu8 high = low;
    ptrdiff_t i = 0;
    for (; i + STEP_BYTES <= end; i += STEP_BYTES) {
        for (ptrdiff_t line = 0; line < STEP_BYTES; line += CACHE_LINE)
            __builtin_prefetch(row.bytes + i + line + PREFETCH_BYTES);
        low = extreme(type, false, low, extreme_of_four(type, false, row.bytes + i));
        high = extreme(type, true, high, extreme_of_four(type, true, row.bytes + i));
    }
    for (; i < end; i += VECTOR_BYTES) {
        low = extreme(type, false, low, u8_load(row.bytes + i));
        high = extreme(type, true, high, u8_load(row.bytes + i));
    }
    update_extremum(type, false, row, low, &local->min);
    update_extremum(type, true, row, high, &local->max);
}

SPECIALISED void scan_rows(AssayType type, const AssayTensor *src, AssayRange rows,
                           ThreadState *local) {
    const ptrdiff_t size = number_size(type);
    const int width = src->shape.width;
    ThreadState own = *local;
    own.min.value = own.max.value = (float)assay_load(type, src->data, 0);
    own.min.count = own.max.count = 0;
    for (int y = rows.first; y < rows.end; y++) {
        const uint8_t *bytes = (const uint8_t *)src->data + y * src->stride * size;
        uint8_t repeated[CHUNK * sizeof(float)];
        for (int x = 0; width < CHUNK && x < CHUNK; x += width)
            memcpy(repeated + x * size, bytes, (size_t)(assay_min(width, CHUNK - x) * size));
        scan_row(type, (Row){width < CHUNK ? repeated : bytes, width, y}, &own);
    }
    *local = own;
}

static void scan(const AssayCall *call, AssayRange rows) {
    const MinMaxLocation *op = call->args;
    ThreadState *local = (ThreadState *)call->state + rows.thread;
    if (op->type == ASSAY_U8)
        scan_rows(ASSAY_U8, &op->src, rows, local);
    else if (op->type == ASSAY_S16)
        scan_rows(ASSAY_S16, &op->src, rows, local);
    else
        scan_rows(ASSAY_F32, &op->src, rows, local);
}

static void merge(const Extreme *result, bool greatest, const ThreadState *locals, int count) {
    const Extremum *best = greatest ? &locals->max : &locals->min;
    for (int i = 0; i < count; i++) {
        const Extremum *extremum = greatest ? &locals[i].max : &locals[i].min;
        if (i == 0 || (greatest ? extremum->value > best->value : extremum->value < best->value)) {
            best = extremum;
            list_clear(&result->count);
        }
        if (extremum->value == best->value)
            list_append(&result->locations, &result->count, extremum->places, extremum->count);
    }
    assay_set(&result->value, (AssayPoint){0}, (double)best->value);
}

static void prepare(AssayCall *call) {
    const MinMaxLocation *op = call->args;
    const int rows = assay_ceil_div(op->shape.height, call->threads);
    const int room = assay_min(op->capacity, rows * op->shape.width);
    const size_t bytes = (size_t)(room + CHUNK) * sizeof(Place);
    ThreadState *locals = call->state = assay_keep(call, (size_t)call->threads * sizeof *locals);
    for (int i = 0; i < call->threads; i++)
        locals[i] = (ThreadState){{.room = room, .places = assay_scratch(call, bytes)},
                                  {.room = room, .places = assay_scratch(call, bytes)}};
}

static void run(const AssayCall *call) {
    const MinMaxLocation *op = call->args;
    const int used = assay_min(call->threads, op->shape.height);
    assay_parallel(call, op->shape.height, scan);
    merge(&op->min, false, call->state, used);
    merge(&op->max, true, call->state, used);
}

ASSAY_KERNELS({"MinMaxLocation", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {CHUNK, 1}})
