#include "kernels/simd/gemm/pair_packing.h"

#include "kernels/simd/gemm/gemm_transposed.h"
#include "kernels/simd/pixels.h"

#if defined(PAIR_FEATURE)
// So many lines are turned at a time, through so many pairs.
enum { TURNED_LINES = F32_LANES, TURNED_PAIRS = 128 };

// Of a matrix whose rows run along K. `at` has the first element and the first row.
static void copy_rows(const AssayTensor *matrix, AssayPoint at, int rows, int pairs, Panel to) {
    const size_t length = (size_t)assay_min(2 * pairs, matrix->shape.width - at.x);
    for (int row = 0; row < rows; row++, at.y++, to.data += to.stride) {
        to.data[pairs - 1] = 0;
        memcpy(to.data, assay_address(matrix, at), length * sizeof(uint16_t));
    }
}

// One permutation makes each vector of pairs.
void PER_ISA(pair_zip_rows)(const AssayTensor *matrix, AssayPoint at, int columns, int pairs,
                            Panel to, ptrdiff_t vector_step) {
    const __m512i lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m512i left = (__m512i)((vu32)lanes * 0x10001 + (S16_LANES << 16));
    const __m512i right = (__m512i)((vu32)left + F32_LANES * 0x10001);
    const uint16_t *from = assay_address(matrix, at);
    const ptrdiff_t stride = matrix->stride;
    const int whole_pairs = (matrix->shape.height - at.y) / 2;
    for (ptrdiff_t pair = 0; pair < pairs; pair++, to.data += to.stride)
        for (int x = 0; x < columns; x += S16_LANES) {
            const uint16_t *first = from + 2 * pair * stride + x;
            const int bytes = (columns - x) * (int)sizeof *first;
            const __m512i upper = (__m512i)bytes_load(first, bytes);
            const __m512i lower =
                (__m512i)(pair < whole_pairs ? bytes_load(first + stride, bytes) : u8_splat(0));
            float *vector = to.data + x / F32_LANES * vector_step;
            f32_store(vector, (vf32)_mm512_permutex2var_epi16(upper, left, lower));
            if (x + F32_LANES < columns)
                f32_store(vector + vector_step,
                          (vf32)_mm512_permutex2var_epi16(upper, right, lower));
        }
}

// The transposer only moves bits, so pairs can pass as floats.
static void turn(Panel from, int rows, int columns, Panel to) {
    const AssayTensor matrix = {.type = ASSAY_F32, .data = from.data, .stride = from.stride};
    PER_ISA(gemm_pack_transposed)(&matrix, (Patch){{0}, rows, columns}, to);
}

static void pack_turned(const AssayTensor *matrix, bool rows_run_along_k, AssayPoint at, int lines,
                        int all_pairs, Panel packed) {
    _Alignas(VECTOR_BYTES) float staged[TURNED_LINES * TURNED_PAIRS];
    for (int line = 0; line < lines; line += TURNED_LINES) {
        const int count = assay_min(lines - line, TURNED_LINES);
        for (int pair = 0; pair < all_pairs; pair += TURNED_PAIRS) {
            const int pairs = assay_min(all_pairs - pair, TURNED_PAIRS);
            if (rows_run_along_k) {
                const Panel stage = {staged, TURNED_PAIRS};
                copy_rows(matrix, (AssayPoint){2 * pair, at.x + line, 0, at.n}, count, pairs,
                          stage);
                turn(stage, count, pairs,
                     (Panel){packed.data + pair * packed.stride + line, packed.stride});
            } else {
                const Panel stage = {staged, TURNED_LINES};
                PER_ISA(pair_zip_rows)
                (matrix, (AssayPoint){at.x + line, 2 * pair, 0, at.n}, count, pairs, stage,
                 F32_LANES);
                turn(stage, pairs, count,
                     (Panel){packed.data + line * packed.stride + pair, packed.stride});
            }
        }
    }
}

void PER_ISA(pair_pack_a)(const Gemm *op, AssayPoint at, int lines, Panel packed) {
    const int pairs = assay_ceil_div(op->k, 2);
    if (op->transposes_a)
        pack_turned(&op->a, false, at, lines, pairs, packed);
    else
        copy_rows(&op->a, (AssayPoint){0, at.x, 0, at.n}, lines, pairs, packed);
}

void PER_ISA(pair_pack_b)(const Gemm *op, AssayPoint at, int lines, Panel packed) {
    const int pairs = assay_ceil_div(op->k, 2);
    float *in_place =
        op->transposes_b ? pairs_in_place(&op->b, (AssayPoint){0, at.x, 0, at.n}) : NULL;
    if (in_place)
        turn((Panel){in_place, op->b.stride / 2}, lines, pairs, packed);
    else if (op->transposes_b)
        pack_turned(&op->b, true, at, lines, pairs, packed);
    else
        PER_ISA(pair_zip_rows)(&op->b, at, lines, pairs, packed, F32_LANES);
}
#endif
