// Matrix products by AMX in cache blocks, on the call's threads. The caller packs and finishes.
#ifndef ASSAY_KERNELS_X86_AMX_BLOCKS_H
#define ASSAY_KERNELS_X86_AMX_BLOCKS_H

#include "kernels/x86/amx/tile.h"

#if defined(HAS_AMX_KERNELS)
// b is packed, and shared among threads, in panels. A row of one fills a cache line with results.
enum { PANEL_STRIPS = 4, PANEL_COLUMNS = PANEL_STRIPS * REGISTER_COLUMNS };

// Some rows of one matrix of a, or some columns of one of b.
typedef struct {
    int matrix, first, count;
} AmxLines;

typedef struct {
    AmxRows a; // with no data if it can only be packed
    AmxRows dst;
} AmxPlaces;

// The functions get the method's context.
typedef struct {
    AmxMethod method;
    int matrices, matrices_per_b;
    int rows, columns;
    bool is_b_constant;
    AmxPlaces (*locate)(const void *context, int matrix);
    // b's depth is padded with zeros to amx_padded_depth(). So is a's, unless it holds integers.
    void (*pack_a)(const void *context, AmxLines rows, AmxRows to);
    void (*pack_b)(const void *context, AmxLines columns, uint8_t *to);
} AmxProduct;

// Whether AMX beats the vector units. It takes time to start, and on a single row it wins only by
// its prefetching, when b is too large for the L2 cache.
static inline bool amx_pays(int64_t rows, int64_t b_bytes) {
    return rows > 1 ? rows * b_bytes >= 1 << 15 : b_bytes > 2 << 20;
}

typedef struct AmxPlan AmxPlan;

AmxPlan *amx_prepare(AssayCall *call, const AmxProduct *product);
void amx_run(const AssayCall *call, const AmxPlan *plan);
#endif

#endif
