#include "kernels/simd/moves/rearrange.h"

enum {
    CACHED_BYTES = 2 << 20, // a plane up to this size gains nothing from prefetching
    WORD = 4,
    TILE_VECTORS = 16,
    // A block has few enough rows that their cache lines stay cached from one column of tiles to
    // the next.
    BLOCK_WIDTH = 256,
    BLOCK_HEIGHT = 64,
};

// A rectangle of the source, and the place of its transpose. Pitches count bytes.
typedef struct {
    const uint8_t *src;
    uint8_t *dst;
    ptrdiff_t src_pitch, dst_pitch;
    int width, height;
} Block;

// A tile is a segment wide, so that no shuffle crosses segments. Each of its columns becomes a
// cache line of the output, or as much of one as the registers hold.
static inline int tile_width(int size) {
    return SEGMENT_BYTES / size;
}

static inline int vectors_per_column(int size) {
    return assay_min(CACHE_LINE / VECTOR_BYTES, TILE_VECTORS / tile_width(size));
}

static inline int tile_height(int size) {
    return vectors_per_column(size) * VECTOR_BYTES / size;
}

// Transposes the square that each segment of `rows` makes. A round of zips rotates the bits of an
// element's (row, column) number by one, so log2(side) rounds swap the two.
SPECIALISED void transpose_squares(int size, vu8 *rows) {
    const int side = tile_width(size);
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctz((unsigned)side); round++) {
        vu8 zipped[SEGMENT_BYTES];
#pragma GCC unroll 16
        for (int i = 0; i < side; i++)
            zipped[i] = segments_zip(size, rows[i / 2], rows[(i + side) / 2], i % 2);
#pragma GCC unroll 16
        for (int i = 0; i < side; i++)
            rows[i] = zipped[i];
    }
}

SPECIALISED void transpose_tile(int size, const Block *tile) {
    const ptrdiff_t side = tile_width(size);
    const ptrdiff_t parts = vectors_per_column(size);
    vu8 vectors[TILE_VECTORS];
#pragma GCC unroll 4
    for (ptrdiff_t part = 0; part < parts; part++) {
        const uint8_t *src = tile->src + part * VECTOR_BYTES / size * tile->src_pitch;
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < side; i++)
            vectors[part * side + i] =
                segments_load(src + i * tile->src_pitch, side * tile->src_pitch);
        transpose_squares(size, vectors + part * side);
    }
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < side; i++)
        for (ptrdiff_t part = 0; part < parts; part++)
            u8_store(tile->dst + i * tile->dst_pitch + part * VECTOR_BYTES,
                     vectors[part * side + i]);
}

// The hardware prefetcher cannot follow so many rows at once. Four neighbouring tiles share each
// cache line of the source, so each prefetches a quarter of the rows, two lines ahead.
SPECIALISED void prefetch_beyond(int size, const Block *tile, int turn) {
#pragma GCC unroll 16
    for (int y = 0; y < tile_height(size); y += 4)
        __builtin_prefetch(tile->src + (y + turn) * tile->src_pitch + 2 * CACHE_LINE);
#pragma GCC unroll 16
    for (int x = 0; x < tile_width(size); x++)
        __builtin_prefetch(tile->dst + (x + 2 * tile_width(size)) * tile->dst_pitch + CACHE_LINE -
                           1);
}

// The last tile of a column overlaps the one before, so that it ends on the block's edge.
SPECIALISED void transpose_tiles(int size, Block block) {
    const bool prefetches = block.src_pitch / size * block.dst_pitch > CACHED_BYTES;
    const ptrdiff_t last = block.height - tile_height(size);
    for (int columns = block.width / tile_width(size); columns > 0; columns--) {
        for (ptrdiff_t next = 0; next < block.height; next += tile_height(size)) {
            const ptrdiff_t y = next < last ? next : last;
            const Block tile = {block.src + y * block.src_pitch, block.dst + y * size,
                                block.src_pitch, block.dst_pitch};
            if (prefetches)
                prefetch_beyond(size, &tile, columns % 4);
            transpose_tile(size, &tile);
        }
        block.src += SEGMENT_BYTES;
        block.dst += tile_width(size) * block.dst_pitch;
    }
}

// Transposes the whole columns of tiles, and leaves any remainder on the right.
static void transpose_band(int size, Block band) {
    assert(size == 1 || size == 2 || size == 4);
    assert(band.height >= tile_height(size));
    if (size == 1)
        transpose_tiles(1, band);
    else if (size == 2)
        transpose_tiles(2, band);
    else
        transpose_tiles(4, band);
}

static Block part_of(int size, const Block *whole, ptrdiff_t x, ptrdiff_t y, int width,
                     int height) {
    return (Block){whole->src + y * whole->src_pitch + x * size,
                   whole->dst + x * whole->dst_pitch + y * size,
                   whole->src_pitch,
                   whole->dst_pitch,
                   width,
                   height};
}

// A remainder on the right is covered by one more column of tiles, which overlaps the one before.
static void transpose_large(int size, const Block *block) {
    const int width = tile_width(size);
    transpose_band(size, *block);
    if (block->width % width != 0)
        transpose_band(size, part_of(size, block, block->width - width, 0, width, block->height));
}

// A block that is smaller than a tile goes through buffers that hold a whole one.
static void transpose_fragment(int size, const Block *block) {
    assert(block->width <= tile_width(size) && block->height <= tile_height(size));
    uint8_t before[CACHE_LINE][SEGMENT_BYTES] = {0};
    uint8_t after[SEGMENT_BYTES][CACHE_LINE];
    for (int y = 0; y < block->height; y++)
        memcpy(before[y], block->src + y * block->src_pitch, (size_t)block->width * (size_t)size);
    transpose_band(size, (Block){(uint8_t *)before, (uint8_t *)after, sizeof before[0],
                                 sizeof after[0], tile_width(size), tile_height(size)});
    for (int x = 0; x < block->width; x++)
        memcpy(block->dst + x * block->dst_pitch, after[x], (size_t)block->height * (size_t)size);
}

static void transpose_thin(int size, const Block *block) {
    for (int y = 0; y < block->height; y += tile_height(size)) {
        for (int x = 0; x < block->width; x += tile_width(size)) {
            const Block fragment =
                part_of(size, block, x, y, assay_min(block->width - x, tile_width(size)),
                        assay_min(block->height - y, tile_height(size)));
            transpose_fragment(size, &fragment);
        }
    }
}

// With `count` known, the compiler makes these loops of shuffles, or of structure loads and stores.
SPECIALISED void shuffle_channels(int count, const Block *block) {
    const uint32_t *restrict src = (const uint32_t *)block->src;
    uint32_t *restrict dst = (uint32_t *)block->dst;
    const bool interleaves = block->height == count;
    const ptrdiff_t pitch = (interleaves ? block->src_pitch : block->dst_pitch) / WORD;
    const ptrdiff_t length = interleaves ? block->width : block->height;
    if (interleaves) {
        for (ptrdiff_t x = 0; x < length; x++)
            for (int y = 0; y < count; y++)
                dst[x * count + y] = src[y * pitch + x];
    } else {
        for (ptrdiff_t y = 0; y < length; y++)
            for (int x = 0; x < count; x++)
                dst[x * pitch + y] = src[y * count + x];
    }
}

// Interleaves two to four planes of 32-bit elements, or does the reverse. Returns false for any
// other block.
static bool transpose_channels(int size, const Block *block) {
    const int count = assay_min(block->width, block->height);
    const ptrdiff_t pixel = block->height == count ? block->dst_pitch : block->src_pitch;
    if (size != WORD || count < 2 || count > 4 || pixel != count * WORD)
        return false;
    if (count == 2)
        shuffle_channels(2, block);
    else if (count == 3)
        shuffle_channels(3, block);
    else
        shuffle_channels(4, block);
    return true;
}

// The last block in each direction also takes the remainder, so that an overlapping tile never
// enters another thread's block.
static AssayPair count_blocks(AssayShape shape) {
    return (AssayPair){assay_max(shape.width / BLOCK_WIDTH, 1),
                       assay_max(shape.height / BLOCK_HEIGHT, 1)};
}

static Block find_block(const Transpose *op, int size, int index) {
    const AssayPair blocks = count_blocks(op->shape);
    const int plane = index / (blocks.width * blocks.height);
    const int column = index % blocks.width;
    const int row = index / blocks.width % blocks.height;
    const int x = column * BLOCK_WIDTH;
    const int y = row * BLOCK_HEIGHT;
    const Block whole = {assay_plane(&op->src, plane), assay_plane(&op->dst, plane),
                         op->src.stride * size, op->dst.stride * size};
    return part_of(size, &whole, x, y,
                   column + 1 < blocks.width ? BLOCK_WIDTH : op->shape.width - x,
                   row + 1 < blocks.height ? BLOCK_HEIGHT : op->shape.height - y);
}

static void transpose_blocks(const void *context, AssayRange blocks) {
    const Transpose *op = context;
    const int size = assay_types[op->type].size;
    for (int index = blocks.first; index < blocks.end; index++) {
        const Block block = find_block(op, size, index);
        if (block.width >= tile_width(size) && block.height >= tile_height(size))
            transpose_large(size, &block);
        else if (!transpose_channels(size, &block))
            transpose_thin(size, &block);
    }
}

void PER_ISA(transpose)(const AssayCall *call, const Transpose *op) {
    const AssayPair blocks = count_blocks(op->shape);
    assay_parallel_with(call, blocks.width * blocks.height * assay_planes(op->shape),
                        transpose_blocks, op);
}

static void run(const AssayCall *call) {
    PER_ISA(transpose)(call, call->args);
}

// The tile of the narrowest type; those of the others divide it.
ASSAY_KERNELS({"Transpose", BACKEND, "default", .run = run, .tile = {SEGMENT_BYTES, VECTOR_BYTES},
               .block = {2 * BLOCK_WIDTH, 2 * BLOCK_HEIGHT}})
