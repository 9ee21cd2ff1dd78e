// The tile of a matrix product by AMX: 32 by 32 sums, which take four of its eight registers.
//
// The depth is counted in lanes of four bytes, each a quad of bytes or a pair of BF16. b is packed
// in strips of one register's columns, with a vector for each lane of depth. A tile takes two
// strips.
#ifndef ASSAY_KERNELS_X86_AMX_TILE_H
#define ASSAY_KERNELS_X86_AMX_TILE_H

#include "kernels/simd/vector.h"

#if defined(VECTOR_IS_AVX512)
#define HAS_AMX_KERNELS

enum { AMX_LANE = 4, REGISTER_ROWS = 16, REGISTER_COLUMNS = VECTOR_BYTES / AMX_LANE };
enum { AMX_ROWS = 2 * REGISTER_ROWS, AMX_COLUMNS = 2 * REGISTER_COLUMNS };

// A depth in bytes, rounded up to whole lanes if one register holds it, or else to whole registers.
static inline int amx_padded_depth(int depth) {
    return assay_round_up(depth, depth < VECTOR_BYTES ? AMX_LANE : VECTOR_BYTES);
}

// A strip ends with one more vector, whose terms an AmxFinish may add to its columns.
static inline ptrdiff_t amx_strip_bytes(int depth) {
    return (ptrdiff_t)(amx_padded_depth(depth) / AMX_LANE + 1) * VECTOR_BYTES;
}

// The type of a. In an 8-bit product, b is signed.
typedef enum { AMX_SIGNED, AMX_UNSIGNED, AMX_BF16 } AmxType;

// Rows that lie `stride` bytes apart.
typedef struct {
    uint8_t *data;
    ptrdiff_t stride;
} AmxRows;

// A tile's sums, and where their results go.
typedef struct {
    _Alignas(VECTOR_BYTES) uint8_t values[AMX_ROWS][2][VECTOR_BYTES];
    const uint8_t *terms[2];
    AmxRows dst;
    int rows, columns;
    int tile; // its place across b, numbered through all of the product's b
} AmxSums;

// Turns rows of sums into results. In an 8-bit product, `first` is even, and so is `end` unless it
// is the last.
typedef void AmxFinish(const void *context, const AmxSums *sums, int first, int end);

// What all the tiles of a product have in common.
typedef struct {
    AmxType type;
    int depth, result_size; // in bytes
    bool has_row_terms;     // sums start from the whole vector after each row of a, and not from 0
    bool are_sums_results;  // so whole tiles need no finishing
    AmxFinish *finish;
    const void *context;
} AmxMethod;

// What one thread keeps from tile to tile. The vector units finish each tile's sums while the
// matrix unit works on the next.
typedef struct {
    AmxSums unfinished; // with no rows if there are none
    const AmxMethod *method;
    int configured_rows;
} AmxUnit;

// A row of tiles.
typedef struct {
    int rows, columns, first_tile;
    AmxRows a, dst;
    const uint8_t *b;
    bool reads_b_once;    // so it comes from far off, and is prefetched just before its use
    const uint8_t *ahead; // otherwise, so many lines from here are prefetched to the L2 cache
    int ahead_lines;
} AmxBand;

void amx_begin(AmxUnit *unit, const AmxMethod *method);
void amx_multiply(AmxUnit *unit, const AmxBand *band);

// Finishes the last tile. Call it before b changes.
void amx_drain(AmxUnit *unit);

// Drains the unit, and frees the registers so that the system need not save them.
void amx_end(AmxUnit *unit);
#endif

#endif
