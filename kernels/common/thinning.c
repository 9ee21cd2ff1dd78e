#include "kernels/common/thinning.h"

#include <assay/image.h>

#include <assert.h>

enum { WORD_BITS = 64, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

// Pixel x is bit x + THINNING_REACH of its row, so the disc round it starts at bit x.
static size_t suppressed_bytes(const Thinning *thinning, AssayShape shape) {
    return (size_t)thinning->pitch * (size_t)shape.height * sizeof(uint64_t);
}

Thinning *thinning_prepare(AssayCall *call) {
    const HarrisCorners *op = call->args;
    assert(op->min_distance <= HARRIS_MAX_DISTANCE);
    const AssayShape halved = assay_halved(op->shape);
    const size_t room = assay_elements(halved);
    Thinning *thinning = assay_keep(call, sizeof *thinning);
    *thinning = (Thinning){assay_tensor(ASSAY_F32, (AssayShape){CORNER_COLUMNS, (int)room, 1, 1}),
                           assay_scalar(ASSAY_U32), assay_scratch(call, room * sizeof(uint64_t)),
                           assay_scratch(call, room * sizeof(uint64_t)),
                           .pitch = op->shape.width / WORD_BITS + 2};
    thinning->corners.data = assay_scratch(call, room * sizeof(Corner));
    thinning->count.data = assay_scratch(call, sizeof(uint32_t));
    thinning->suppressed = assay_scratch(call, suppressed_bytes(thinning, op->shape));
    const double square = (double)op->min_distance * (double)op->min_distance;
    for (int down = 0; down * down < square; down++) {
        thinning->reach = down;
        for (int right = -THINNING_REACH; right <= THINNING_REACH; right++)
            if (right * right + down * down < square)
                thinning->disc[down] |= (uint64_t)1 << (THINNING_REACH + right);
    }
    return thinning;
}

// A radix sort into ascending order. Returns whichever of the two arrays holds the result.
static const uint64_t *sort_keys(uint64_t *keys, uint64_t *spare, int count) {
    for (int shift = 0; shift < WORD_BITS; shift += DIGIT_BITS) {
        int starts[DIGITS + 1] = {0};
        for (int i = 0; i < count; i++)
            starts[(keys[i] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (int i = 0; i < count; i++)
            spare[starts[(keys[i] >> shift) % DIGITS]++] = keys[i];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

static bool is_suppressed(const Thinning *thinning, int x, int y) {
    const int bit = x + THINNING_REACH;
    return thinning->suppressed[y * thinning->pitch + bit / WORD_BITS] >> bit % WORD_BITS & 1;
}

static void suppress_disc(const Thinning *thinning, int height, int x, int y) {
    const int shift = x % WORD_BITS;
    const int end = assay_min(y + thinning->reach + 1, height);
    for (int row = assay_max(y - thinning->reach, 0); row < end; row++) {
        const uint64_t bits = thinning->disc[row < y ? y - row : row - y];
        uint64_t *words = &thinning->suppressed[row * thinning->pitch + x / WORD_BITS];
        words[0] |= bits << shift;
        words[1] |= bits >> 1 >> (WORD_BITS - 1 - shift);
    }
}

// A sort key has the strength in its high half and the pixel's index in its low half. Strengths are
// positive, so their bit patterns sort as their values do.
typedef union {
    float value;
    uint32_t bits;
} Strength;

int thinning_run(const Thinning *thinning, const HarrisCorners *op) {
    Corner *corners = thinning->corners.data;
    const int count = thinning_count(thinning);
    const int width = op->shape.width;
    for (int i = 0; i < count; i++)
        thinning->keys[i] = (uint64_t)(Strength){corners[i].strength}.bits << 32 |
                            (uint32_t)((int)corners[i].y * width + (int)corners[i].x);
    const uint64_t *keys = sort_keys(thinning->keys, thinning->spare_keys, count);
    memset(thinning->suppressed, 0, suppressed_bytes(thinning, op->shape));
    int kept = 0;
    for (int i = count - 1; i >= 0; i--) {
        const int x = (int)(uint32_t)keys[i] % width;
        const int y = (int)(uint32_t)keys[i] / width;
        if (is_suppressed(thinning, x, y))
            continue;
        suppress_disc(thinning, op->shape.height, x, y);
        corners[kept++] = (Corner){(float)x, (float)y, (Strength){.bits = keys[i] >> 32}.value};
    }
    return *(int *)thinning->count.data = kept;
}
