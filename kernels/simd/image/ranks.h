// The driver of the 3x3 rank filters: Dilate, Erode and Median3x3.
//
// They do so little arithmetic that filter.h's copy of each row would double their time. So this
// reads the image itself, a band of rows at a time, and neighbouring rows share comparisons.
#ifndef ASSAY_KERNELS_SIMD_IMAGE_RANKS_H
#define ASSAY_KERNELS_SIMD_IMAGE_RANKS_H

#include "kernels/simd/integer.h"
#include "reference/neighbourhood.h"

enum { BAND_ROWS = 4 };

typedef struct {
    vu8 left, middle, right;
} Triple;

// Computes the outputs for the middle two of four input rows.
typedef void Ranker(const Triple rows[4], vu8 results[2]);

typedef struct {
    const uint8_t *src[BAND_ROWS + 2];
    uint8_t *dst[BAND_ROWS];
    Border border;
    int width;
} Band;

// Where a vector lies in its row. WHOLE_ROW is for a row that fits in one vector.
typedef enum { AT_START, INSIDE, AT_END, WHOLE_ROW } Place;

static inline uint8_t beyond(const Band *band, const uint8_t *last) {
    return band->border.mode == BORDER_CONSTANT ? (uint8_t)band->border.value : *last;
}

SPECIALISED Triple load_triple(Place place, const Band *band, const uint8_t *at) {
    if (place == WHOLE_ROW) {
        uint8_t line[U8_LANES + 2] = {beyond(band, at)};
        memcpy(line + 1, at, (size_t)band->width);
        line[band->width + 1] = beyond(band, at + band->width - 1);
        return (Triple){u8_load(line), u8_load(line + 1), u8_load(line + 2)};
    }
    const vu8 middle = u8_load(at);
    return (Triple){place == AT_START ? u8_left_neighbours(u8_splat(beyond(band, at)), middle)
                                      : u8_load(at - 1),
                    middle,
                    place == AT_END
                        ? u8_right_neighbours(middle, u8_splat(beyond(band, at + U8_LANES - 1)))
                        : u8_load(at + 1)};
}

// Rows past the end of a plane point to its last row. Storing from the bottom up lets that row's
// real result overwrite theirs.
SPECIALISED void rank_vectors(Place place, const Band *band, ptrdiff_t x, Ranker *ranker) {
    Triple rows[BAND_ROWS + 2];
    vu8 results[BAND_ROWS];
#pragma GCC unroll 6
    for (int i = 0; i < BAND_ROWS + 2; i++)
        rows[i] = load_triple(place, band, band->src[i] + x);
#pragma GCC unroll 2
    for (int i = 0; i < BAND_ROWS; i += 2)
        ranker(rows + i, results + i);
#pragma GCC unroll 4
    for (int i = BAND_ROWS - 1; i >= 0; i--) {
        if (place == WHOLE_ROW)
            memcpy(band->dst[i], &results[i], (size_t)band->width);
        else
            u8_store(band->dst[i] + x, results[i]);
    }
}

static inline int bands_in_plane(const ImageFilter *op) {
    return assay_ceil_div(op->src.shape.height, BAND_ROWS);
}

SPECIALISED Band find_band(const AssayCall *call, int index) {
    const ImageFilter *op = call->args;
    const int last = op->src.shape.height - 1;
    const int top = index % bands_in_plane(op) * BAND_ROWS;
    const uint8_t *src = assay_plane(&op->src, index / bands_in_plane(op));
    uint8_t *dst = assay_plane(&op->dst, index / bands_in_plane(op));
    Band band = {.border = op->border, .width = op->src.shape.width};
    for (int i = 0; i < BAND_ROWS + 2; i++) {
        const int y = assay_clamp(top + i - 1, 0, last);
        const bool is_constant = y != top + i - 1 && op->border.mode == BORDER_CONSTANT;
        band.src[i] = is_constant ? call->state : src + y * op->src.stride;
    }
    for (int i = 0; i < BAND_ROWS; i++)
        band.dst[i] = dst + assay_min(top + i, last) * op->dst.stride;
    return band;
}

// The last vector of a row overlaps the one before.
SPECIALISED void rank_bands(const AssayCall *call, AssayRange bands, Ranker *ranker) {
    for (int index = bands.first; index < bands.end; index++) {
        const Band band = find_band(call, index);
        const ptrdiff_t last = band.width - U8_LANES;
        if (last <= 0) {
            rank_vectors(WHOLE_ROW, &band, 0, ranker);
            continue;
        }
        rank_vectors(AT_START, &band, 0, ranker);
        for (ptrdiff_t x = U8_LANES; x < last; x += U8_LANES)
            rank_vectors(INSIDE, &band, x, ranker);
        rank_vectors(AT_END, &band, last, ranker);
    }
}

// The call's state is a row of BorderValue.
static inline void ranks_prepare(AssayCall *call) {
    const ImageFilter *op = call->args;
    const size_t bytes = assay_row_bytes(&op->src);
    call->state = memset(assay_keep(call, bytes), op->border.value, bytes);
}

static inline void ranks_run(const AssayCall *call, AssayTask *task) {
    const ImageFilter *op = call->args;
    assay_parallel(call, bands_in_plane(op) * assay_planes(op->src.shape), task);
}

// For Dilate and Erode.
SPECIALISED void extremes(const Triple rows[4], vu8 results[2], vu8 extreme(vu8 a, vu8 b)) {
    vu8 across[4];
    for (int i = 0; i < 4; i++)
        across[i] = extreme(extreme(rows[i].left, rows[i].middle), rows[i].right);
    const vu8 shared = extreme(across[1], across[2]);
    results[0] = extreme(shared, across[0]);
    results[1] = extreme(shared, across[3]);
}

// The fields of an AssayKernel that all rank filters share.
#define RANK_FIELDS .prepare = ranks_prepare, .tile = {U8_LANES, BAND_ROWS}

#endif
