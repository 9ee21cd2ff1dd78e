// The blocking of `mma` in OpenCL and CUDA, after gemm_mma_tile.gpu.

// Shared memory is counted in packets. It has two stages, each for a step through the depth, in
// which a factor lies as it does in its tensor. OpenCL's 48 KiB are just too few for a third.
#define FACTOR_ROOM (TILE * TILE_DEPTH / 8)
#define FACTOR_BYTES (16 * FACTOR_ROOM)
#define STAGE_BYTES (2 * FACTOR_BYTES)

// Copies take half as long again unless their rows start on a line, so there is room to move them.
#define LINE_BYTES 128
shared uint4 stages[4 * FACTOR_ROOM + LINE_BYTES / 16];

uint row_packets(int along_depth) {
    return in_factor(along_depth, TILE_DEPTH, TILE).x / 8;
}

// The bytes from a factor's start to a packet. Each row's are permuted, so that a column of them
// meets every bank.
uint in_stage(int along_depth, uint packet, uint row) {
    uint packets = row_packets(along_depth);
    uint twist = packets >= 8 ? row % 8 : row / (8 / packets) % packets;
    return 16 * (row * packets + (packet ^ twist));
}

void fetch_factor(int along_depth, uint start, global const void *matrix, int stride, int2 size,
                  int2 corner) {
    uint packets = row_packets(along_depth);
    uint packet = uint(local_id(0)) % packets;
    uint row = uint(local_id(0)) / packets;
    int2 at = corner + int2(int(8 * packet), int(row));
    unrolled_for (int i = 0; i < FACTOR_ROOM; i += LOCAL_X) {
        int y = at.y + i / packets;
        bool is_there = at.x < size.x && y < size.y;
        copy_packet(start + in_stage(along_depth, packet, row) + 16 * i,
                    (global const ushort *)matrix + (is_there ? y * stride + at.x : 0), is_there);
    }
}

void fetch(uint stage, int2 corner, int k) {
    int4 batch = int4(0, 0, 0, group_id(2));
    fetch_factor(A_ALONG_DEPTH, stage, a + AT(a, batch), a_layout.y, a_size,
                 in_factor(A_ALONG_DEPTH, k, corner.y));
    fetch_factor(B_ALONG_DEPTH, stage + FACTOR_BYTES, b + AT(b, batch), b_layout.y, b_size,
                 in_factor(B_ALONG_DEPTH, k, corner.x));
    end_batch_of_copies();
}

// The matrix that lies `k` and `line` beyond a warp's first line. Those two are constants, so all
// of a factor's addresses come from a few registers.
uint4 load_matrix(int along_depth, uint start, int2 square, int first_line, int k, int line) {
    int2 own = in_factor(along_depth, square.x, first_line / 8 + square.y);
    int2 further = in_factor(along_depth, k, line);
    uint offset = in_stage(along_depth, own.x, 8 * own.y + lane_id() % 8) ^ 2 * further.x;
    return load_squares(start + offset + 16 * further.y * row_packets(along_depth), along_depth);
}

// A warp's factors over a depth of SIDE.
struct Slab {
    uint4 lefts[MATRICES], rights[MATRICES];
};

Slab load_slab(uint stage, int2 part, int k) {
    Slab slab;
    unrolled_for (int i = 0; i < MATRICES; i++)
        slab.rights[i] =
            load_matrix(B_ALONG_DEPTH, stage + FACTOR_BYTES, RIGHT_SQUARE, part.x, k, i * SIDE);
    unrolled_for (int i = 0; i < MATRICES; i++)
        slab.lefts[i] = load_matrix(A_ALONG_DEPTH, stage, LEFT_SQUARE, part.y, k, i * SIDE);
    return slab;
}

void add_slab(inout Sums sums[MATRICES * MATRICES], Slab slab) {
    unrolled_for (int i = 0; i < MATRICES * MATRICES; i++)
        sums[i] = multiply_add(slab.lefts[i / MATRICES], slab.rights[i % MATRICES], sums[i]);
}

void main() {
    int2 corner = tile_corner();
    int2 part = part_in_tile();
    Sums sums[MATRICES * MATRICES];
    unrolled_for (int i = 0; i < MATRICES * MATRICES; i++)
        sums[i].halves[0] = sums[i].halves[1] = float4(0);

    uint ring = (SHARED_ADDRESS(&stages[0]) + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES;
    fetch(ring, corner, 0);
    fetch(ring + STAGE_BYTES, corner, TILE_DEPTH);
    for (int k = 0, turn = 0; k < depth; k += TILE_DEPTH, turn ^= 1) {
        uint stage = ring + turn * STAGE_BYTES;
        wait_for_copies(1);
        group_barrier();
        // Once the whole step is in registers, its stage can be filled while they are multiplied.
        Slab first = load_slab(stage, part, 0);
        Slab second = load_slab(stage, part, SIDE);
        group_barrier();
        fetch(stage, corner, k + 2 * TILE_DEPTH);
        add_slab(sums, first);
        add_slab(sums, second);
    }
    wait_for_copies(0);

    int own = warp_id() * SUMS_ROOM;
    unrolled_for (int i = 0; i < MATRICES; i++) {
        group_barrier();
        unrolled_for (int j = 0; j < MATRICES; j++)
            put_sums(&stages[own + j * SIDE / 4], SUMS_PITCH, sums[i * MATRICES + j]);
        group_barrier();
        for (int quad = lane_id(); quad < SIDE * ROW_QUADS; quad += WARP)
            finish_quad(corner + part + int2(0, i * SIDE), quad,
                        as_float4(stages[own + place_of_quad(quad)]));
    }
}
