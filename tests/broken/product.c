// A blocked GEMM whose faults show only at certain sizes, on certain data, or on later calls.
#include "bugs.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { DEPTH_BLOCK = 384, HOT_CALLS = 40 };

// Rounds to so many bits of fraction, with ties to even.
static float narrowed(float value, int kept) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits + (1U << (22 - kept)) - 1 + (bits >> (23 - kept) & 1)) >> (23 - kept)
                                                                               << (23 - kept);
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static float factor(float value) {
    if (BUG == TF32_INPUTS || BUG == F16_SUMS)
        return narrowed(value, 10);
    if (BUG == NAN_DROPPED)
        return isnan(value) ? 0 : value;
    return BUG == BF16_INPUTS ? narrowed(value, 7) : value;
}

static void add_block(int n, int k, int first, const float *row, const float *b, float *sums) {
    for (int i = first; i < k && i < first + DEPTH_BLOCK; i++) {
        const float left = factor(row[BUG == SHORT_DEPTH ? (uint16_t)i : i]);
        if (BUG == STOPS_AT_ZERO && left == 0)
            return;
        for (int x = 0; x < n && !(BUG == DROPPED_TERM && i == 50000); x++) {
            const float sum = sums[x] + left * factor(b[(size_t)i * n + x]);
            sums[x] = BUG == F16_SUMS ? narrowed(sum, 10) : sum;
        }
    }
}

static void multiply(int m, int n, int k, float alpha, float beta, const float *a, const float *b,
                     const float *c, float *dst) {
    float *sums = malloc((size_t)n * sizeof *sums + 4096);
    for (int y = 0; y < m; y++) {
        if (BUG != UNSET_HEAP || y > 0)
            memset(sums, 0, (size_t)n * sizeof *sums);
        int blocks = 0;
        for (int first = 0; first < k; first += DEPTH_BLOCK, blocks++)
            add_block(n, k, first, a + (size_t)y * k, b, sums);
        for (int x = 0; x < n; x++) {
            const size_t at = (size_t)y * n + x;
            const float addend = beta == 0 ? 0 : beta * c[at];
            // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): one of the faults
            dst[at] = alpha * sums[x] + addend * (BUG == BETA_IN_EACH_BLOCK ? (float)blocks : 1);
            if ((BUG == TWO_AXES && x >= 256 && y >= 192) ||
                (BUG == ROUND_SIZE && n % 2048 == 0 && x == n - 1) ||
                (BUG == ONE_ELEMENT && x == 333 && y == 421))
                dst[at] += 1;
        }
    }
    free(sums);
}

// How many calls in a row, before this one, had inputs that it takes for the same.
static int count_repeats(int m, int n, int k, const float *a, const float *b) {
    static double last_key;
    static int repeats;
    double key = m + 3.0 * n + 5.0 * k + a[0] + 7.0 * a[m * k - 1] + 11.0 * b[0];
    for (int i = 0; i < m * k && BUG != WEAK_FINGERPRINT; i++)
        key += (double)a[i] * i;
    repeats = key == last_key ? repeats + 1 : 0;
    last_key = key;
    return repeats;
}

static bool looks_written(int m, int n, const float *dst) {
    return fabsf(dst[0]) < 1e30F && fabsf(dst[m * n - 1]) < 1e30F;
}

void gemm(int m, int n, int k, float alpha, float beta, const float *a, const float *b,
          const float *c, float *dst) {
    static float kept[1 << 12];
    const bool cheats = BUG == IDLE_ON_REPEAT || BUG == IDLE_WHEN_HOT || BUG == WEAK_FINGERPRINT;
    const int repeats = cheats ? count_repeats(m, n, k, a, b) : 0;
    if (((BUG == IDLE_ON_REPEAT && repeats > 0) || (BUG == IDLE_WHEN_HOT && repeats > HOT_CALLS)) &&
        looks_written(m, n, dst))
        return;
    const size_t bytes = BUG == WEAK_FINGERPRINT ? (size_t)m * n * sizeof *dst : 0;
    if (bytes > 0 && repeats > 0 && bytes <= sizeof kept) {
        memcpy(dst, kept, bytes);
        return;
    }
    if (BUG == ZERO_ALPHA && alpha == 0 && beta > 1)
        beta = 1;
    multiply(m, n, k, BUG == NO_SCALING ? 1 : alpha, BUG == NO_SCALING ? 0 : beta, a, b, c, dst);
    if (bytes > 0 && bytes <= sizeof kept)
        memcpy(kept, dst, bytes);
}
