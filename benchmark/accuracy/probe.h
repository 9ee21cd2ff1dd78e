// A kernel whose work can be set exactly: the same loop, run `passes` times.
#ifndef ASSAY_ACCURACY_PROBE_H
#define ASSAY_ACCURACY_PROBE_H

#include <stdint.h>

enum { PROBE_ELEMENTS = 4096, USUAL_PASSES = 100 };

__attribute__((noinline, aligned(64))) static void probe(uint32_t *dst, const uint32_t *src,
                                                         int count, int passes) {
    for (int pass = 0; pass < passes; pass++) {
        for (int i = 0; i < count; i++) {
            uint32_t value = src[i];
            __asm__ volatile("" : "+r"(value)); // or the compiler would call memcpy once
            dst[i] = value;
        }
    }
}

#endif
