#include "reference/copy.h"

#include "kernels/simd/vector.h"

enum { UNROLL = 4, TILE_BYTES = UNROLL * VECTOR_BYTES };

typedef char Bytes __attribute__((vector_size(VECTOR_BYTES), aligned(1)));

static void copy_span(const void *args, void *dst, const void *src, int count) {
    const Copy *op = args;
    const size_t size = (size_t)count * (size_t)assay_types[op->type].size;
    const Bytes *from = src;
    Bytes *to = dst;
    for (size_t tiles = size / TILE_BYTES; tiles > 0; tiles--, from += UNROLL, to += UNROLL) {
        const Bytes tile[UNROLL] = {from[0], from[1], from[2], from[3]};
        for (int i = 0; i < UNROLL; i++)
            to[i] = tile[i];
    }
    memcpy(to, from, size % TILE_BYTES);
}

static void run(const AssayCall *call) {
    const Copy *op = call->args;
    assay_map(call, &op->dst, &op->src, copy_span);
}

ASSAY_KERNELS({"Copy", BACKEND, "default", .run = run, .tile = {TILE_BYTES}})
