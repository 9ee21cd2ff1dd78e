// `size` holds N, M, K and the depth of a slice. A point's z is its slice. A quad is four floats.

// Sums stay in registers only if the loops over them are unrolled. Other drivers ignore this.
#pragma optionNV(unroll all)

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

// A whole quad from an index that is a multiple of 4, with no test.
#if F16
#define PLAIN_QUAD(name, i) name##_load(i, 4)
#else
#define PLAIN_QUAD(name, i) uintBitsToFloat(name##_quads[(i) >> 2])
#endif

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
                sums += a_get(row + k + i) * PLAIN_QUAD(b, columns + (k + i) * b_layout.y);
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

// `left` holds the columns, rows and depth from the indices in `first` on. Beyond, all is 0. A
// plain step is whole and aligned.
void fetch(ivec2 first, ivec3 left, bool is_plain) {
    for (int i = 0; i < A_FETCHES; i++) {
        ivec2 at = fetch_place(i, DEPTH_QUADS);
        int index = first.x + at.y * a_layout.y + at.x;
        int count = at.y < left.y ? left.z - at.x : 0;
        a_fetched[i] = is_plain ? PLAIN_QUAD(a, index) : a_load(index, count);
    }
    for (int i = 0; i < B_FETCHES; i++) {
        ivec2 at = fetch_place(i, COLUMN_QUADS);
        int index = first.y + at.y * b_layout.y + at.x;
        int count = at.y < left.z ? left.x - at.x : 0;
        b_fetched[i] = is_plain ? PLAIN_QUAD(b, index) : b_load(index, count);
    }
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
    ivec3 left = ivec3(size.xy - corner.xy, min(size.z - first_k, size.w));
    ivec2 first = ivec2(AT(a, ivec4(first_k, corner.y, 0, corner.w)),
                        AT(b, ivec4(corner.x, first_k, 0, corner.w)));
    bool is_plain = left.x >= TILE_COLUMNS && left.y >= TILE_ROWS &&
                    ((first.x | first.y | a_layout.y | b_layout.y) & 3) == 0;

    for (int i = 0; i < sums.length(); i++)
        sums[i] = vec4(0.0);
    fetch(first, left, false);
    for (int turn = 0; left.z > 0; turn ^= 1) {
        share(turn);
        memoryBarrierShared();
        barrier();
        // The next step's loads are in flight during this step's arithmetic.
        first += TILE_DEPTH * ivec2(1, b_layout.y);
        left.z -= TILE_DEPTH;
        if (is_plain && left.z >= TILE_DEPTH)
            fetch(first, left, true);
        else
            fetch(first, left, false);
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
