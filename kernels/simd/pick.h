// A gather with precomputed offsets: each 32-bit lane takes four bytes from its own place in a
// line.
//
// If the places of PICK_LANES neighbouring lanes lie close together, one shuffle of a window of
// PICK_WINDOW bytes fetches them all, which is pick_near(). pick_far() shuffles two windows. Their
// indices count units of PICK_UNIT bytes. pick_scattered() loads each lane separately. The header
// of each instruction set has these three, and also:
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

#if defined(VECTOR_IS_AVX512)
#include "kernels/x86/pick_avx512.h"
#elif defined(VECTOR_IS_AVX2)
#include "kernels/x86/pick_avx2.h"
#elif defined(VECTOR_IS_NEON)
#include "kernels/neon/pick_neon.h"
#else
#error "this instruction set has no part of pick.h"
#endif

// A pick may read this many bytes past a line's last place, and then discards them.
enum { PICK_SLACK = 2 * PICK_WINDOW };

typedef enum { PICK_NEAR, PICK_FAR, PICK_SCATTERED } PickReach;

typedef struct {
    PickReach reach;
    const int32_t *starts;   // the window's offset, for each group of PICK_LANES lanes
    const int32_t *controls; // each lane's shuffle indices, or its place if scattered
} Picks;

static inline PickReach pick_reach(const int32_t *places, int count) {
    int widest = 0;
    for (int i = 0; i < count; i += PICK_LANES)
        widest = assay_max(widest, places[i + PICK_LANES - 1] + 4 - places[i]);
    if (widest <= PICK_WINDOW)
        return PICK_NEAR;
    return widest <= 2 * PICK_WINDOW ? PICK_FAR : PICK_SCATTERED;
}

// Builds the table in the memory of `places`, which are byte offsets that never decrease.
static inline Picks picks_prepare(AssayCall *call, int32_t *places, int count) {
    assert(count % S32_LANES == 0);
    const PickReach reach = pick_reach(places, count);
    int32_t *starts = assay_keep(call, (size_t)(count / PICK_LANES) * sizeof *starts);
    for (int i = 0; i < count && reach != PICK_SCATTERED; i++) {
        assert(places[i] % 2 == 0);
        if (i % PICK_LANES == 0)
            starts[i / PICK_LANES] = places[i];
        const int index = (places[i] - starts[i / PICK_LANES]) / PICK_UNIT;
        assert(index >= 0 && index * PICK_UNIT + 4 <= 2 * PICK_WINDOW);
        places[i] = PICK_UNIT == 1 ? index * 0x01010101 + 0x03020100 : index * 0x10001 + 0x10000;
    }
    return (Picks){reach, starts, places};
}

// Gathers vector number `vector` of the table. `reach` is picks.reach, passed as a constant.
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
