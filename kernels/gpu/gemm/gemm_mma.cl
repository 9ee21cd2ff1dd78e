// A matrix product on the tensor cores that one warp drives, after warp_products.cl. A group sums
// one tile of the output, and each of its warps a part of that. The factors have whole packets.

#define DOWN (WARP_ROWS / SIDE)
#define ACROSS (WARP_COLUMNS / SIDE)

// Shared memory is counted in packets. It is a ring of steps through the depth, in which a factor
// lies as it does in its tensor. In the end each warp passes its sums through it, SIDE rows at once.
#define A_ROOM (TILE_ROWS * TILE_DEPTH / 8)
#define B_ROOM (TILE_COLUMNS * TILE_DEPTH / 8)
#define STAGE_ROOM (A_ROOM + B_ROOM)
#define SUMS_PITCH (WARP_COLUMNS / 4 + 2)
#define SUMS_ROOM (LOCAL_X / WARP * SIDE * SUMS_PITCH)

// Copies are slower unless their rows start on 128 bytes, so there is room to move the ring.
#define LINE_BYTES 128
shared uint4 stages[(STAGES * STAGE_ROOM > SUMS_ROOM ? STAGES * STAGE_ROOM : SUMS_ROOM) + 7];

struct Factor {
    bool along_depth;
    int lines, first; // of a stage
};

#define LEFT Factor(A_ALONG_DEPTH, TILE_ROWS, 0)
#define RIGHT Factor(B_ALONG_DEPTH, TILE_COLUMNS, A_ROOM)

// The column and the row at which a factor stores the element at a depth along one of its lines.
int2 in_factor(Factor factor, int k, int line) {
    return factor.along_depth ? int2(k, line) : int2(line, k);
}

uint row_packets(Factor factor) {
    return in_factor(factor, TILE_DEPTH, factor.lines).x / 8;
}

// The bytes from a stage's start to a packet. Each row's are permuted, so that a column of them
// meets every bank.
uint in_stage(Factor factor, uint packet, uint row) {
    uint packets = row_packets(factor);
    uint twist = packets >= 8 ? row % 8 : row / (8 / packets) % packets;
    return 16 * (factor.first + row * packets + (packet ^ twist));
}

void fetch_factor(Factor factor, uint stage, global const void *matrix, int stride, int2 size,
                  int2 corner) {
    uint packets = row_packets(factor);
    uint packet = uint(local_id(0)) % packets;
    uint row = uint(local_id(0)) / packets;
    int2 at = corner + int2(int(8 * packet), int(row));
    unrolled_for (int i = 0; i < factor.lines * TILE_DEPTH / 8; i += LOCAL_X) {
        int y = at.y + i / packets;
        bool is_there = at.x < size.x && y < size.y;
        copy_packet(stage + in_stage(factor, packet, row) + 16 * i,
                    (global const ushort *)matrix + (is_there ? y * stride + at.x : 0), is_there);
    }
}

void fetch(uint stage, int2 corner, int k) {
    int4 batch = int4(0, 0, 0, group_id(2));
    fetch_factor(LEFT, stage, a + AT(a, batch), a_layout.y, a_size, in_factor(LEFT, k, corner.y));
    fetch_factor(RIGHT, stage, b + AT(b, batch), b_layout.y, b_size, in_factor(RIGHT, k, corner.x));
    end_batch_of_copies();
}

// The matrix that lies `k` and `line` beyond a warp's first line. Those two are constants, so all
// of a factor's addresses come from a few registers.
uint4 load_matrix(Factor factor, uint stage, int2 square, int first_line, int k, int line) {
    int2 own = in_factor(factor, square.x, first_line / 8 + square.y);
    int2 further = in_factor(factor, k, line);
    uint offset = in_stage(factor, own.x, 8 * own.y + lane_id() % 8);
    return load_squares(stage + (offset ^ 2 * further.x) + 16 * further.y * row_packets(factor),
                        factor.along_depth);
}

void add_products(inout Sums sums[DOWN * ACROSS], uint stage, int2 part) {
    unrolled_for (int k = 0; k < TILE_DEPTH; k += SIDE) {
        uint4 rights[ACROSS];
        unrolled_for (int j = 0; j < ACROSS; j++)
            rights[j] = load_matrix(RIGHT, stage, RIGHT_SQUARE, part.x, k, j * SIDE);
        unrolled_for (int i = 0; i < DOWN; i++) {
            uint4 left = load_matrix(LEFT, stage, LEFT_SQUARE, part.y, k, i * SIDE);
            unrolled_for (int j = 0; j < ACROSS; j++)
                sums[i * ACROSS + j] = multiply_add(left, rights[j], sums[i * ACROSS + j]);
        }
    }
}

// A warp's factors over a depth of SIDE.
struct Slab {
    uint4 lefts[DOWN], rights[ACROSS];
};

Slab load_slab(uint stage, int2 part, int k) {
    Slab slab;
    unrolled_for (int j = 0; j < ACROSS; j++)
        slab.rights[j] = load_matrix(RIGHT, stage, RIGHT_SQUARE, part.x, k, j * SIDE);
    unrolled_for (int i = 0; i < DOWN; i++)
        slab.lefts[i] = load_matrix(LEFT, stage, LEFT_SQUARE, part.y, k, i * SIDE);
    return slab;
}

void add_slab(inout Sums sums[DOWN * ACROSS], Slab slab) {
    unrolled_for (int i = 0; i < DOWN * ACROSS; i++)
        sums[i] = multiply_add(slab.lefts[i / ACROSS], slab.rights[i % ACROSS], sums[i]);
}

void put_sums(int first, Sums sums) {
    local float2 *row = (local float2 *)&stages[first + lane_id() / 4 * SUMS_PITCH];
    unrolled_for (int i = 0; i < 2; i++) {
        row[4 * i + lane_id() % 4] = sums.halves[i].xy;
        row[4 * i + lane_id() % 4 + 16 * SUMS_PITCH] = sums.halves[i].zw;
    }
}

// Stores the SIDE rows of sums that the warp has put at `first`.
void finish_rows(int first, int2 corner) {
    for (int i = lane_id(); i < SIDE * WARP_COLUMNS / 4; i += WARP) {
        int2 quad = int2(i % (WARP_COLUMNS / 4), i / (WARP_COLUMNS / 4));
        int4 at = int4(corner + quad * int2(4, 1), 0, group_id(2));
        if (at.x >= columns || at.y >= rows)
            continue;
        float4 results = alpha * as_float4(stages[first + quad.y * SUMS_PITCH + quad.x]);
        if (beta != 0.0F)
            results += beta * c_load(AT(c, at), columns - at.x);
        dst_store(AT(dst, at), columns - at.x, results);
    }
}

void main() {
    int2 corner = tile_corner();
    int2 part = int2(warp_id() % (TILE_COLUMNS / WARP_COLUMNS) * WARP_COLUMNS,
                     warp_id() / (TILE_COLUMNS / WARP_COLUMNS) * WARP_ROWS);
    Sums sums[DOWN * ACROSS];
    unrolled_for (int i = 0; i < DOWN * ACROSS; i++)
        sums[i].halves[0] = sums[i].halves[1] = float4(0);

    uint ring = (SHARED_ADDRESS(&stages[0]) + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES;
#if MODE
    unrolled_for (int i = 0; i < STAGES; i++)
        fetch(ring + 16 * i * STAGE_ROOM, corner, i * TILE_DEPTH);
    for (int k = 0, turn = 0; k < depth; k += TILE_DEPTH) {
        uint stage = ring + 16 * turn * STAGE_ROOM;
        wait_for_copies(STAGES - 1);
        group_barrier();
        Slab first = load_slab(stage, part, 0);
        Slab second = load_slab(stage, part, SIDE);
        if (MODE == 1)
            add_slab(sums, first);
        group_barrier();
        fetch(stage, corner, k + STAGES * TILE_DEPTH);
        if (MODE == 2)
            add_slab(sums, first);
        add_slab(sums, second);
        turn = turn == STAGES - 1 ? 0 : turn + 1;
    }
#else
    unrolled_for (int i = 0; i < STAGES - 1; i++)
        fetch(ring + 16 * i * STAGE_ROOM, corner, i * TILE_DEPTH);
    for (int k = 0, turn = 0, spare = STAGES - 1; k < depth; k += TILE_DEPTH) {
        wait_for_copies(STAGES - 2);
        group_barrier();
        fetch(ring + 16 * spare * STAGE_ROOM, corner, k + (STAGES - 1) * TILE_DEPTH);
        add_products(sums, ring + 16 * turn * STAGE_ROOM, part);
        spare = turn;
        turn = turn == STAGES - 1 ? 0 : turn + 1;
    }
#endif
    wait_for_copies(0);

    int first = warp_id() * SIDE * SUMS_PITCH;
    unrolled_for (int i = 0; i < DOWN; i++) {
        group_barrier();
        unrolled_for (int j = 0; j < ACROSS; j++)
            put_sums(first + j * SIDE / 4, sums[i * ACROSS + j]);
        group_barrier();
        finish_rows(first, corner + part + int2(0, i * SIDE));
    }
}
