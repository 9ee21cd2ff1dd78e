// The loops that find a CPU's limits. Built for each instruction set.
#include "benchmark/worker/roofline.h"
#include "kernels/simd/vector.h"

// Enough independent chains to fill two pipes of four or five stages.
enum { CHAINS = VECTOR_BYTES == 32 ? 12 : 24, UNROLL = 8, TILE = UNROLL * F32_LANES };

// Keeps the compiler from dropping or merging the work that made the vector.
#define KEEP(vector) __asm__ volatile("" : "+" VECTOR_CONSTRAINT(vector))

static double multiply(int64_t rounds) {
    vf32 factor = f32_splat(0);
    KEEP(factor);
    vf32 sums[CHAINS] = {0};
    for (int64_t round = 0; round < rounds; round++) {
#pragma GCC unroll 24
        for (int i = 0; i < CHAINS; i++) {
            vf32 sum = f32_fma(factor, factor, sums[i]);
            KEEP(sum);
            sums[i] = sum;
        }
    }
    return 2.0 * F32_LANES * CHAINS * (double)rounds;
}

SPECIALISED void pass(Stream stream, float *floats, size_t count) {
    const size_t half = count / 2;
    for (size_t at = 0; at + TILE <= (stream == STREAM_COPY ? half : count); at += TILE) {
#pragma GCC unroll 8
        for (size_t i = at; i < at + TILE; i += F32_LANES) {
            vf32 vector = stream == STREAM_WRITE ? f32_splat(1) : f32_load(floats + i);
            KEEP(vector);
            if (stream != STREAM_READ)
                f32_store(floats + i + (stream == STREAM_COPY ? half : 0), vector);
        }
    }
    __asm__ volatile("" : : : "memory");
}

static void run_stream(Stream stream, char *memory, size_t bytes, int64_t rounds) {
    for (int64_t round = 0; round < rounds; round++) {
        if (stream == STREAM_READ)
            pass(STREAM_READ, (float *)memory, bytes / sizeof(float));
        else if (stream == STREAM_WRITE)
            pass(STREAM_WRITE, (float *)memory, bytes / sizeof(float));
        else
            pass(STREAM_COPY, (float *)memory, bytes / sizeof(float));
    }
}

ASSAY_ON_LOAD(register_peak_loops) {
    static const PeakLoops LOOPS = {multiply, run_stream};
    roofline_register_loops(BACKEND, &LOOPS);
}
