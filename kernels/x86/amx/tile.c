#include "kernels/x86/amx/tile.h"

#if defined(HAS_AMX_KERNELS)
#include "kernels/x86/amx/instructions.h"

enum { UPPER_LEFT, UPPER_RIGHT, LOWER_LEFT, LOWER_RIGHT, A_UPPER, A_LOWER, B_LEFT, B_RIGHT };

// Each step multiplies one register's worth of the depth.
enum { STEP_OF_B = REGISTER_ROWS * VECTOR_BYTES, STEPS_AHEAD = 2 };

// The registers get exactly the band's rows, so that nothing is read beyond them.
static void configure(AmxUnit *unit, int rows) {
    enum { ALL = VECTOR_BYTES };
    const uint8_t upper = (uint8_t)assay_min(rows, REGISTER_ROWS);
    const uint8_t lower = rows > REGISTER_ROWS ? (uint8_t)(rows - REGISTER_ROWS) : upper;
    const uint8_t bytes = (uint8_t)assay_min(amx_padded_depth(unit->method->depth), ALL);
    const uint8_t lanes = bytes / AMX_LANE;
    tiles_configure(
        &(TileShapes){.palette = 1,
                      .row_bytes = {ALL, ALL, ALL, ALL, bytes, bytes, ALL, ALL},
                      .rows = {upper, upper, lower, lower, upper, lower, lanes, lanes}});
    unit->configured_rows = rows;
}

// A tall tile has lower rows as well as upper ones.
SPECIALISED void start_sums(bool is_tall, const AmxMethod *method, AmxRows a) {
    if (!method->has_row_terms) {
        TILE_ZERO(UPPER_LEFT);
        TILE_ZERO(UPPER_RIGHT);
        TILE_ZERO(LOWER_LEFT);
        TILE_ZERO(LOWER_RIGHT);
        return;
    }
    const uint8_t *terms = a.data + assay_round_up(method->depth, VECTOR_BYTES);
    TILE_LOAD(UPPER_LEFT, terms, a.stride);
    TILE_LOAD(UPPER_RIGHT, terms, a.stride);
    if (is_tall) {
        TILE_LOAD(LOWER_LEFT, terms + REGISTER_ROWS * a.stride, a.stride);
        TILE_LOAD(LOWER_RIGHT, terms + REGISTER_ROWS * a.stride, a.stride);
    }
}

// These are macros because the numbers of the registers must be constants in any build.
#define ADD_PRODUCT(type, sums, a, b)      \
    do {                                   \
        if ((type) == AMX_SIGNED)          \
            TILE_ADD_SIGNED(sums, a, b);   \
        else if ((type) == AMX_UNSIGNED)   \
            TILE_ADD_UNSIGNED(sums, a, b); \
        else                               \
            TILE_ADD_BF16(sums, a, b);     \
    } while (0)

#define LOAD_B(is_near, tile, from)                \
    do {                                           \
        if (is_near)                               \
            TILE_LOAD(tile, from, VECTOR_BYTES);   \
        else                                       \
            TILE_STREAM(tile, from, VECTOR_BYTES); \
    } while (0)

// The finishing of one tile, which is dealt out in equal parts among the products of the next.
typedef struct {
    AmxFinish *finish;
    const void *context;
    const AmxSums *sums;
    int row, rows, part;
} Finishing;

SPECIALISED void finish_part(Finishing *finishing) {
    const int first = finishing->row;
    if (first >= finishing->rows)
        return;
    finishing->row = assay_min(first + finishing->part, finishing->rows);
    finishing->finish(finishing->context, finishing->sums, first, finishing->row);
}

// Unless b has been prefetched to the L1 cache, it streams past so that a stays there.
SPECIALISED void add_step(AmxType type, bool is_tall, bool is_b_near, AmxRows a, const uint8_t *b,
                          ptrdiff_t strip_bytes, Finishing *finishing) {
    TILE_LOAD(A_UPPER, a.data, a.stride);
    LOAD_B(is_b_near, B_LEFT, b);
    ADD_PRODUCT(type, UPPER_LEFT, A_UPPER, B_LEFT);
    finish_part(finishing);
    LOAD_B(is_b_near, B_RIGHT, b + strip_bytes);
    ADD_PRODUCT(type, UPPER_RIGHT, A_UPPER, B_RIGHT);
    finish_part(finishing);
    if (!is_tall)
        return;
    TILE_LOAD(A_LOWER, a.data + REGISTER_ROWS * a.stride, a.stride);
    ADD_PRODUCT(type, LOWER_LEFT, A_LOWER, B_LEFT);
    finish_part(finishing);
    ADD_PRODUCT(type, LOWER_RIGHT, A_LOWER, B_RIGHT);
    finish_part(finishing);
}

// The step may be one of the next tile's.
static inline void prefetch_step(const uint8_t *b, ptrdiff_t strip_bytes, int step, int steps) {
    b += step < steps ? step * STEP_OF_B : 2 * strip_bytes + (step - steps) * STEP_OF_B;
    for (int line = 0; line < STEP_OF_B; line += CACHE_LINE) {
        __builtin_prefetch(b + line);
        __builtin_prefetch(b + strip_bytes + line);
    }
}

SPECIALISED void store_sums(bool is_tall, AmxRows to) {
    TILE_STORE(UPPER_LEFT, to.data, to.stride);
    TILE_STORE(UPPER_RIGHT, to.data + VECTOR_BYTES, to.stride);
    if (is_tall) {
        uint8_t *lower = to.data + REGISTER_ROWS * to.stride;
        TILE_STORE(LOWER_LEFT, lower, to.stride);
        TILE_STORE(LOWER_RIGHT, lower + VECTOR_BYTES, to.stride);
    }
}

// Each step does a share of the prefetching.
SPECIALISED void multiply_band(AmxType type, bool is_tall, AmxUnit *unit, AmxBand band) {
    const AmxMethod method = *unit->method;
    const int steps = assay_ceil_div(method.depth, VECTOR_BYTES);
    const int tiles = assay_ceil_div(band.columns, AMX_COLUMNS);
    const int step_lines = assay_ceil_div(band.ahead_lines, steps * tiles);
    const int part = assay_round_up(assay_ceil_div(AMX_ROWS, steps * (is_tall ? 4 : 2)),
                                    type == AMX_BF16 ? 1 : 2);
    const ptrdiff_t strip_bytes = amx_strip_bytes(method.depth);
    AmxSums *sums = &unit->unfinished;
    for (int tile = 0; tile < tiles; tile++) {
        start_sums(is_tall, &method, band.a);
        Finishing finishing = {method.finish, method.context, sums, 0, sums->rows, part};
        for (int step = 0; step < steps; step++) {
            add_step(type, is_tall, band.reads_b_once,
                     (AmxRows){band.a.data + step * VECTOR_BYTES, band.a.stride},
                     band.b + step * STEP_OF_B, strip_bytes, &finishing);
            if (band.reads_b_once)
                prefetch_step(band.b, strip_bytes, step + STEPS_AHEAD, steps);
            for (int i = 0; i < step_lines; i++, band.ahead += CACHE_LINE)
                __builtin_prefetch(band.ahead, 0, 2);
        }
        sums->columns = assay_min(band.columns - tile * AMX_COLUMNS, AMX_COLUMNS);
        const bool is_final = method.are_sums_results && sums->columns == AMX_COLUMNS;
        sums->rows = is_final ? 0 : band.rows;
        sums->dst = band.dst;
        sums->tile = band.first_tile + tile;
        for (int i = 0; i < 2; i++, band.b += strip_bytes)
            sums->terms[i] = band.b + strip_bytes - VECTOR_BYTES;
        store_sums(is_tall, is_final ? band.dst : (AmxRows){sums->values[0][0], 2 * VECTOR_BYTES});
        band.dst.data += AMX_COLUMNS * method.result_size;
    }
}

SPECIALISED void multiply_as(AmxType type, AmxUnit *unit, const AmxBand *band) {
    if (band->rows > REGISTER_ROWS)
        multiply_band(type, true, unit, *band);
    else
        multiply_band(type, false, unit, *band);
}

void amx_begin(AmxUnit *unit, const AmxMethod *method) {
    unit->unfinished.rows = unit->configured_rows = 0;
    unit->method = method;
}

void amx_multiply(AmxUnit *unit, const AmxBand *band) {
    assert(band->rows > 0 && band->rows <= AMX_ROWS);
    if (band->rows != unit->configured_rows)
        configure(unit, band->rows);
    if (unit->method->type == AMX_SIGNED)
        multiply_as(AMX_SIGNED, unit, band);
    else if (unit->method->type == AMX_UNSIGNED)
        multiply_as(AMX_UNSIGNED, unit, band);
    else
        multiply_as(AMX_BF16, unit, band);
}

void amx_drain(AmxUnit *unit) {
    AmxSums *sums = &unit->unfinished;
    if (sums->rows > 0)
        unit->method->finish(unit->method->context, sums, 0, sums->rows);
    sums->rows = 0;
}

void amx_end(AmxUnit *unit) {
    amx_drain(unit);
    tiles_release();
}
#endif
