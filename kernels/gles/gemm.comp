// `size` holds N, M, K and the depth of a slice. A point's z is its slice. A quad is four floats.

REAL_OUTPUT(dst, 0)
REAL_INPUT(c, 1)
TENSOR(READ_WRITE, partial, 2)
layout(location = 3) uniform float alpha;
layout(location = 4) uniform float beta;
layout(location = 5) uniform int slices;

// Applies alpha and beta to the first `count` sums of a quad.
void finish(ivec4 at, int count, vec4 sums) {
    sums *= alpha;
    if (beta != 0.0)
        sums += beta * c_load(AT(c, at), count);
    dst_store(AT(dst, at), count, sums);
}

#if defined(ENTRY_gemm_add_slices)

layout(location = 6) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    vec4 sums = vec4(0.0);
    for (ivec4 at = item.at; at.z < slices; at.z++)
        sums += uintBitsToFloat(partial_quads[AT(partial, at) >> 2]);
    finish(item.at, item.count, sums);
}

#else

REAL_INPUT(a, 6)
REAL_INPUT(b, 7)
layout(location = 8) uniform ivec4 size;

const int ITEMS_ACROSS = 16;
const int ITEMS_DOWN = LOCAL_X / ITEMS_ACROSS;

// The first element of the group's tile.
ivec4 tile_corner() {
    ivec3 group = ivec3(gl_WorkGroupID);
    return ivec4(group.xy * ivec2(TILE_COLUMNS, TILE_ROWS), group.z % slices, group.z / slices);
}

// Stores a quad of one slice's sums, which are final if it is the only one.
void store_sums(ivec4 at, vec4 sums) {
    if (at.x >= size.x || at.y >= size.y)
        return;
    if (slices > 1)
        partial_quads[AT(partial, at) >> 2] = floatBitsToUint(sums);
    else
        finish(at, size.x - at.x, sums);
}

#endif
#if defined(ENTRY_gemm_row)

shared vec4 shares[LOCAL_X];

// Each row of work-items takes every eighth row of b, and the first then adds up their sums.
void main() {
    int id = int(gl_LocalInvocationIndex);
    ivec4 at = tile_corner() + ivec4(id % ITEMS_ACROSS * 4, 0, 0, 0);
    int end = min((at.z + 1) * size.w, size.z);
    int row = AT(a, ivec4(0, at.y, 0, at.w));
    int columns = AT(b, ivec4(at.x, 0, 0, at.w));
    vec4 sums = vec4(0.0);
    int k = at.z * size.w + id / ITEMS_ACROSS;
    if (at.x + 4 <= size.x && ((columns | b_layout.y) & 3) == 0)
        for (; k + 3 * ITEMS_DOWN < end; k += 4 * ITEMS_DOWN)
            for (int i = 0; i < 4 * ITEMS_DOWN; i += ITEMS_DOWN)
                sums += a_get(row + k + i) * b_load_aligned(columns + (k + i) * b_layout.y);
    for (; k < end; k += ITEMS_DOWN)
        sums += a_get(row + k) * b_load(columns + k * b_layout.y, size.x - at.x);
    shares[id] = sums;
    memoryBarrierShared();
    barrier();
    if (id >= ITEMS_ACROSS)
        return;
    for (int i = 1; i < ITEMS_DOWN; i++)
        sums += shares[i * ITEMS_ACROSS + id];
    store_sums(at, sums);
}

#elif defined(ENTRY_gemm_tiled)

// A work-item sums blocks of 4x4 that are spread evenly over the tile. Shared memory holds two
// steps of depth, each a row of quads per k, so a is transposed on its way in.
const int ROW_QUADS = TILE_ROWS / 4;
const int COLUMN_QUADS = TILE_COLUMNS / 4;
const int DEPTH_QUADS = TILE_DEPTH / 4;
const int BLOCKS_DOWN = ROW_QUADS / ITEMS_DOWN;
const int BLOCKS_ACROSS = COLUMN_QUADS / ITEMS_ACROSS;
const int A_FETCHES = TILE_ROWS * DEPTH_QUADS / LOCAL_X;
const int B_FETCHES = TILE_DEPTH * COLUMN_QUADS / LOCAL_X;

SHARED_QUADS(a_steps, 2 * TILE_DEPTH * ROW_QUADS)
SHARED_QUADS(b_steps, 2 * TILE_DEPTH * COLUMN_QUADS)

// The work-item's share of a step, on its way to shared memory.
vec4 a_fetched[A_FETCHES];
vec4 b_fetched[B_FETCHES];

vec4 sums[4 * BLOCKS_DOWN * BLOCKS_ACROSS];

// The column and row of a work-item's i-th quad, in a matrix that is `quads` wide.
ivec2 fetch_place(int i, int quads) {
    uint id = gl_LocalInvocationIndex;
    return ivec2(int(id % uint(quads)) * 4, int(id / uint(quads)) + i * (LOCAL_X / quads));
}

// A quad from a column of a row of this width. Columns past the last read others.
#if ALIGNED
#define NEAREST_QUAD(get, load, row, x, width) load((row) + min(x, (width)-4))
#else
#define NEAREST_QUAD(get, load, row, x, width)                                 \
    vec4(get((row) + min(x, (width)-1)), get((row) + min((x) + 1, (width)-1)), \
         get((row) + min((x) + 2, (width)-1)), get((row) + min((x) + 3, (width)-1)))
#endif

// NVIDIA's driver waits for a load at the end of its branch. So this has none, and stays within the
// matrices instead. Beyond M and N nothing is stored, and what lies beyond K is cleared.
void fetch(ivec4 corner, int k) {
    for (int i = 0; i < A_FETCHES; i++) {
        ivec2 at = fetch_place(i, DEPTH_QUADS) + ivec2(k, corner.y);
        int row = AT(a, ivec4(0, min(at.y, size.y - 1), 0, corner.w));
        a_fetched[i] = NEAREST_QUAD(a_get, a_load_aligned, row, at.x, size.z);
    }
    for (int i = 0; i < B_FETCHES; i++) {
        ivec2 at = fetch_place(i, COLUMN_QUADS) + ivec2(corner.x, k);
        int row = AT(b, ivec4(0, min(at.y, size.z - 1), 0, corner.w));
        b_fetched[i] = NEAREST_QUAD(b_get, b_load_aligned, row, at.x, size.x);
    }
}

// For a last step of less than the whole depth.
void clear_beyond(int depth) {
    for (int i = 0; i < A_FETCHES; i++)
        a_fetched[i] = first_reals(a_fetched[i], depth - fetch_place(i, DEPTH_QUADS).x);
    for (int i = 0; i < B_FETCHES; i++)
        b_fetched[i] = first_reals(b_fetched[i], 4 * (depth - fetch_place(i, COLUMN_QUADS).y));
}

// Rows of a are permuted by their depth, so that a transposing store meets no bank twice.
int a_quad(int k, int quad) {
    return quad ^ (k / 4 * (8 / DEPTH_QUADS));
}

void share(int turn) {
    for (int i = 0; i < A_FETCHES; i++) {
        ivec2 at = fetch_place(i, DEPTH_QUADS);
        int top = (turn * TILE_DEPTH + at.x) * ROW_QUADS + a_quad(at.x, at.y >> 2);
        for (int k = 0; k < 4; k++)
            a_steps[4 * (top + k * ROW_QUADS) + (at.y & 3)] = a_fetched[i][k];
    }
    for (int i = 0; i < B_FETCHES; i++) {
        ivec2 at = fetch_place(i, COLUMN_QUADS);
        b_steps_set((turn * TILE_DEPTH + at.y) * COLUMN_QUADS + (at.x >> 2), b_fetched[i]);
    }
}

void add_products(int turn, int k, ivec2 item) {
    int row = turn * TILE_DEPTH + k;
    vec4 b[BLOCKS_ACROSS];
    for (int j = 0; j < BLOCKS_ACROSS; j++)
        b[j] = b_steps_get(row * COLUMN_QUADS + item.x + j * ITEMS_ACROSS);
    for (int i = 0; i < BLOCKS_DOWN; i++) {
        vec4 a = a_steps_get(row * ROW_QUADS + a_quad(k, item.y) + i * ITEMS_DOWN);
        for (int j = 0; j < 4 * BLOCKS_ACROSS; j++)
            sums[4 * BLOCKS_ACROSS * i + j] += a[j / BLOCKS_ACROSS] * b[j % BLOCKS_ACROSS];
    }
}

void main() {
    // Neighbours in pairs read the same quad of b, which halves the traffic from shared memory.
    int id = int(gl_LocalInvocationIndex);
    ivec2 item = ivec2(id / 2 % ITEMS_ACROSS, id / (2 * ITEMS_ACROSS) * 2 + id % 2);
    ivec4 corner = tile_corner();
    int first_k = corner.z * size.w;
    int end = min(first_k + size.w, size.z);

    for (int i = 0; i < sums.length(); i++)
        sums[i] = vec4(0.0);
    fetch(corner, first_k);
    for (int step_k = first_k, turn = 0; step_k < end; step_k += TILE_DEPTH, turn ^= 1) {
        if (end - step_k < TILE_DEPTH)
            clear_beyond(end - step_k);
        share(turn);
        memoryBarrierShared();
        barrier();
        // The next step's loads are in flight during this step's arithmetic.
        fetch(corner, step_k + TILE_DEPTH);
        for (int k = 0; k < TILE_DEPTH; k++)
            add_products(turn, k, item);
    }

    for (int i = 0; i < sums.length(); i++) {
        int row = i / BLOCKS_ACROSS;
        ivec2 block = item + ivec2(i % BLOCKS_ACROSS * ITEMS_ACROSS, row / 4 * ITEMS_DOWN);
        store_sums(corner + ivec4(4 * block.x, 4 * block.y + row % 4, 0, 0), sums[i]);
    }
}

#endif
