// A small seeded generator (SplitMix64) that gives the same numbers on every machine.
#ifndef ASSAY_RANDOM_H
#define ASSAY_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} AssayRandom;

static inline uint64_t assay_random_bits(AssayRandom *random) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

// From `low` to `high`, both included.
static inline int64_t assay_random_int(AssayRandom *random, int64_t low, int64_t high) {
    return low + (int64_t)(assay_random_bits(random) % (uint64_t)(high - low + 1));
}

// From `low` up to, but not including, `high`.
static inline double assay_random_real(AssayRandom *random, double low, double high) {
    return low + (high - low) * ((double)(assay_random_bits(random) >> 11) * 0x1p-53);
}

#endif
