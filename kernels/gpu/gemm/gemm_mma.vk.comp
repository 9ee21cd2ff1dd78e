// The blocking of `mma` in Vulkan, after gemm_mma_tile.gpu. GLSL cannot copy straight into shared
// memory, so the factors pass through registers.

// Shared memory is counted in packets. It holds one step through the depth, in which a factor lies
// as it does in its tensor. Each row has a spare packet, so that a column of them meets every bank.
// With a second step, fewer groups would run at once.
#define ROW_PACKETS(along_depth) ((along_depth != 0 ? TILE_DEPTH : TILE) / 8)
#define PITCH(along_depth) (ROW_PACKETS(along_depth) + 1)
#define FACTOR_ROOM (TILE * (TILE_DEPTH / 8 + 1))
#define FETCHES (TILE * TILE_DEPTH / 8 / LOCAL_X)

shared uint4 stage[2 * FACTOR_ROOM];

// A work-item's share of a step.
struct Fetched {
    uint4 a[FETCHES], b[FETCHES];
};

// The indices of those packets.
struct Places {
    int a[FETCHES], b[FETCHES];
};

// The column and the row of a work-item's i-th packet in a step.
int2 in_step(int along_depth, int i) {
    uint packet = uint(local_id(0) + i * LOCAL_X);
    uint packets = uint(ROW_PACKETS(along_depth));
    return int2(packet % packets * 8u, packet / packets);
}

int in_stage(int along_depth, int2 at) {
    return at.y * PITCH(along_depth) + (at.x >> 3);
}

// These stay within the matrices. Nothing is stored beyond their rows and columns, and trimmed()
// clears what lies beyond the depth.
Places places_at(int2 corner, int k) {
    Places places;
    unrolled_for (int i = 0; i < FETCHES; i++) {
        int2 at = in_step(A_ALONG_DEPTH, i) + in_factor(A_ALONG_DEPTH, k, corner.y);
        places.a[i] = AT(a, int4(min(at, a_size - int2(8, 1)), 0, group_id(2)));
        at = in_step(B_ALONG_DEPTH, i) + in_factor(B_ALONG_DEPTH, k, corner.x);
        places.b[i] = AT(b, int4(min(at, b_size - int2(8, 1)), 0, group_id(2)));
    }
    return places;
}

Fetched fetch(Places places, int further) {
    Fetched fetched;
    unrolled_for (int i = 0; i < FETCHES; i++)
        fetched.a[i] = a_read_packet(places.a[i] + further * (A_ALONG_DEPTH != 0 ? 1 : a_layout.y));
    unrolled_for (int i = 0; i < FETCHES; i++)
        fetched.b[i] = b_read_packet(places.b[i] + further * (B_ALONG_DEPTH != 0 ? 1 : b_layout.y));
    return fetched;
}

Fetched trimmed(Fetched fetched, int left) {
    unrolled_for (int i = 0; i < FETCHES; i++) {
        if (in_step(A_ALONG_DEPTH, i)[1 - A_ALONG_DEPTH] >= left)
            fetched.a[i] = uint4(0);
        if (in_step(B_ALONG_DEPTH, i)[1 - B_ALONG_DEPTH] >= left)
            fetched.b[i] = uint4(0);
    }
    return fetched;
}

void share(Fetched fetched) {
    unrolled_for (int i = 0; i < FETCHES; i++) {
        stage[in_stage(A_ALONG_DEPTH, in_step(A_ALONG_DEPTH, i))] = fetched.a[i];
        stage[FACTOR_ROOM + in_stage(B_ALONG_DEPTH, in_step(B_ALONG_DEPTH, i))] = fetched.b[i];
    }
}

int matrix_at(int along_depth, int k, int line) {
    return in_stage(along_depth, in_factor(along_depth, k, line));
}

void add_products(inout Sums sums[MATRICES * MATRICES], int2 part) {
    int a_first = matrix_at(A_ALONG_DEPTH, 0, part.y);
    int b_first = FACTOR_ROOM + matrix_at(B_ALONG_DEPTH, 0, part.x);
    unrolled_for (int k = 0; k < TILE_DEPTH; k += SIDE) {
        Right rights[MATRICES];
        unrolled_for (int j = 0; j < MATRICES; j++)
            load_matrix(rights[j], stage, b_first + matrix_at(B_ALONG_DEPTH, k, j * SIDE),
                        PITCH(B_ALONG_DEPTH), B_ALONG_DEPTH == 0);
        unrolled_for (int i = 0; i < MATRICES; i++) {
            Left left;
            load_matrix(left, stage, a_first + matrix_at(A_ALONG_DEPTH, k, i * SIDE),
                        PITCH(A_ALONG_DEPTH), A_ALONG_DEPTH != 0);
            unrolled_for (int j = 0; j < MATRICES; j++)
                sums[i * MATRICES + j] = multiply_add(left, rights[j], sums[i * MATRICES + j]);
        }
    }
}

void main() {
    int2 corner = tile_corner();
    int2 part = part_in_tile();
    Sums sums[MATRICES * MATRICES];
    unrolled_for (int i = 0; i < MATRICES * MATRICES; i++)
        sums[i] = Sums(0.0F);

    // The last step comes first, so that the loop only ever fetches whole ones.
    int last = (depth - 1) / TILE_DEPTH * TILE_DEPTH;
    Fetched fetched = trimmed(fetch(places_at(corner, last), 0), depth - last);
    Places places = places_at(corner, 0);
    [[dont_unroll]] for (int k = 0; k <= last; k += TILE_DEPTH) {
        group_barrier();
        share(fetched);
        group_barrier();
        fetched = fetch(places, k < last ? k : 0);
        add_products(sums, part);
    }

    int own = warp_id() * SUMS_ROOM;
    unrolled_for (int i = 0; i < MATRICES; i++) {
        group_barrier();
        unrolled_for (int j = 0; j < MATRICES; j++)
            put_sums(stage, own + j * SIDE / 4, SUMS_PITCH, sums[i * MATRICES + j]);
        group_barrier();
        for (int quad = lane_id(); quad < SIDE * ROW_QUADS; quad += WARP)
            finish_quad(corner + part + int2(0, i * SIDE), quad,
                        as_float4(stage[own + place_of_quad(quad)]));
    }
}
