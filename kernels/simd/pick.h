// Fills each lane of a vector with four bytes from its own place in a line, by a table.
//
// Where the places of PICK_LANES neighbouring lanes lie close together, a shuffle of one or two
// windows of PICK_WINDOW bytes fetches them all. The header of each instruction set has those
// shuffles, pick_near() and pick_far(), whose indices count units of PICK_UNIT bytes; and
// pick_scattered(), which loads each lane by itself. It also has what resampling needs besides:
//
//   restore_order(sources, narrowed)  puts in order the lanes of 2 or 4 consecutive vectors that
//                                     were narrowed into one, a segment at a time
//   s16_load_bytes(bytes)             S16_LANES bytes, widened in order
//   s16_mul_fraction(a, b)            a * b / 2^15, rounded
//   s32_dot_pairs(a, b)               the products, added in neighbouring pairs
#ifndef ASSAY_KERNELS_SIMD_PICK_H
#define ASSAY_KERNELS_SIMD_PICK_H

#include "kernels/simd/integer.h"

typedef int32_t UnalignedLane __attribute__((aligned(1), may_alias));
typedef int32_t Segment __attribute__((vector_size(SEGMENT_BYTES)));

static inline Segment pick_segment(const uint8_t *line, const int32_t *places) {
    return (Segment){
        *(const UnalignedLane *)(line + places[0]), *(const UnalignedLane *)(line + places[1]),
        *(const UnalignedLane *)(line + places[2]), *(const UnalignedLane *)(line + places[3])};
}

#if defined(__AVX512F__)
#include "kernels/x86/pick_avx512.h"
#elif defined(__AVX2__)
#include "kernels/x86/pick_avx2.h"
#else
#include "kernels/neon/pick_neon.h"
#endif

// The bytes after a line's last place that may be read, though they reach no lane.
enum { PICK_SLACK = 2 * PICK_WINDOW };

typedef enum { PICK_NEAR, PICK_FAR, PICK_SCATTERED } PickReach;

typedef struct {
    PickReach reach;
    const int32_t *starts;   // of the window of each PICK_LANES lanes
    const int32_t *controls; // each lane's indices in its window, or else its place
} Picks;

static inline PickReach pick_reach(const int32_t *places, int count) {
    int widest = 0;
    for (int i = 0; i < count; i += PICK_LANES)
        widest = assay_max(widest, places[i + PICK_LANES - 1] + 4 - places[i]);
    if (widest <= PICK_WINDOW)
        return PICK_NEAR;
    return widest <= 2 * PICK_WINDOW ? PICK_FAR : PICK_SCATTERED;
}

// Takes over `places`: even offsets in bytes, which never fall, for a whole number of vectors.
static inline Picks picks_prepare(AssayCall *call, int32_t *places, int count) {
    const PickReach reach = pick_reach(places, count);
    int32_t *starts = assay_keep(call, (size_t)(count / PICK_LANES) * sizeof *starts);
    for (int i = 0; i < count && reach != PICK_SCATTERED; i++) {
        if (i % PICK_LANES == 0)
            starts[i / PICK_LANES] = places[i];
        const int index = (places[i] - starts[i / PICK_LANES]) / PICK_UNIT;
        places[i] = PICK_UNIT == 1 ? index * 0x01010101 + 0x03020100 : index * 0x10001 + 0x10000;
    }
    return (Picks){reach, starts, places};
}

// Vector number `vector` of the table. `reach` is the table's own, as a constant.
SPECIALISED vs32 pick(PickReach reach, Picks picks, const void *line, ptrdiff_t vector) {
    const int32_t *starts = picks.starts + vector * (S32_LANES / PICK_LANES);
    const int32_t *controls = picks.controls + vector * S32_LANES;
    if (reach == PICK_NEAR)
        return pick_near(line, starts, s32_load(controls));
    if (reach == PICK_FAR)
        return pick_far(line, starts, s32_load(controls));
    return pick_scattered(line, controls);
}

#endif
