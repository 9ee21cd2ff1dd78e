// `size` holds N, M, K and the depth of a slice. A point's z is its slice. A quad is four floats.

#define OUTPUT_PARAMETERS                                                                      \
    TENSOR(real, dst), TENSOR(const real, c), TENSOR(float, partial), float alpha, float beta, \
        int slices

// Applies alpha and beta to the first `count` sums of a quad.
void finish(global real *dst, global const real *c, int count, float alpha, float beta,
            float4 sums) {
    sums *= alpha;
    if (beta != 0)
        sums += beta * load_reals(c, count);
    store_reals(dst, count, sums);
}

// Stores a quad of one slice's sums, which are final if it is the only one.
void store_sums(OUTPUT_PARAMETERS, int4 size, int4 at, float4 sums) {
    if (at.x >= size.x || at.y >= size.y)
        return;
    if (slices > 1)
        *(global float4 *)AT(partial, at) = sums;
    else
        finish(AT(dst, at), AT(c, at), size.x - at.x, alpha, beta, sums);
}

#define OUTPUT_ARGUMENTS dst, dst_layout, c, c_layout, partial, partial_layout, alpha, beta, slices

#if defined(ENTRY_gemm_add_slices)

kernel void gemm_add_slices(OUTPUT_PARAMETERS, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    global const float *first = AT(partial, item.at);
    float4 sums = 0;
    for (int slice = 0; slice < slices; slice++)
        sums += *(global const float4 *)(first + slice * partial_layout.z);
    finish(AT(dst, item.at), AT(c, item.at), item.count, alpha, beta, sums);
}

#else

enum { ITEMS_ACROSS = 16, ITEMS_DOWN = LOCAL_X / ITEMS_ACROSS };

// The first element of the group's tile.
int4 tile_corner(int slices) {
    const int layer = get_group_id(2);
    return (int4)((int)get_group_id(0) * TILE_COLUMNS, (int)get_group_id(1) * TILE_ROWS,
                  layer % slices, layer / slices);
}

bool has_aligned_rows(global const real *first, int4 layout) {
    return is_aligned(first, 4 * sizeof(real)) && layout.y % 4 == 0;
}

#endif
#if defined(ENTRY_gemm_row)

// Each row of work-items takes every eighth row of b, and the first then adds up their sums.
kernel __attribute__((reqd_work_group_size(LOCAL_X, 1, 1))) void
gemm_row(OUTPUT_PARAMETERS, TENSOR(const real, a), TENSOR(const real, b), int4 size) {
    local float4 shares[LOCAL_X];
    const int id = get_local_id(0);
    const int4 at = tile_corner(slices) + (int4)(id % ITEMS_ACROSS * 4, 0, 0, 0);
    const int end = min((at.z + 1) * size.w, size.z);
    global const real *row = AT(a, (int4)(0, at.y, 0, at.w));
    global const real *columns = AT(b, (int4)(at.x, 0, 0, at.w));
    float4 sums = 0;
    int k = at.z * size.w + id / ITEMS_ACROSS;
    if (at.x + 4 <= size.x && has_aligned_rows(columns, b_layout))
        while (k + 3 * ITEMS_DOWN < end)
#pragma unroll
            for (int i = 0; i < 4; i++, k += ITEMS_DOWN)
                sums += load_real(row + k) * load_aligned_reals(columns + k * b_layout.y);
    for (; k < end; k += ITEMS_DOWN)
        sums += load_real(row + k) * load_reals(columns + k * b_layout.y, size.x - at.x);
    shares[id] = sums;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id >= ITEMS_ACROSS)
        return;
    for (int i = 1; i < ITEMS_DOWN; i++)
        sums += shares[i * ITEMS_ACROSS + id];
    store_sums(OUTPUT_ARGUMENTS, size, at, sums);
}

#elif defined(ENTRY_gemm_tiled)

// A work-item sums blocks of 4x4 that are spread evenly over the tile. Local memory holds two steps
// of depth, each a row of quads per k, so a is transposed on its way in.
enum {
    ROW_QUADS = TILE_ROWS / 4,
    COLUMN_QUADS = TILE_COLUMNS / 4,
    DEPTH_QUADS = TILE_DEPTH / 4,
    BLOCKS_DOWN = ROW_QUADS / ITEMS_DOWN,
    BLOCKS_ACROSS = COLUMN_QUADS / ITEMS_ACROSS,
    A_FETCHES = TILE_ROWS * DEPTH_QUADS / LOCAL_X,
    B_FETCHES = TILE_DEPTH * COLUMN_QUADS / LOCAL_X,
};

typedef struct {
    float4 a[TILE_DEPTH][ROW_QUADS], b[TILE_DEPTH][COLUMN_QUADS];
} Step;

// A work-item's share of a step, on its way to local memory.
typedef struct {
    float4 a[A_FETCHES], b[B_FETCHES];
} Fetched;

// The column and row of a work-item's i-th quad, in a matrix that is `quads` wide.
int2 fetch_place(int i, uint quads) {
    const uint id = get_local_id(0);
    return (int2)(id % quads * 4, id / quads + i * (LOCAL_X / quads));
}

// Reads a quad from a matrix of `extent` columns and rows. Outside that it is 0.
float4 fetch_quad(global const real *matrix, int stride, int2 extent, int2 at, bool is_plain) {
    global const real *address = matrix + at.y * stride + at.x;
    if (is_plain)
        return load_aligned_reals(address);
    return load_reals(address, at.y < extent.y ? extent.x - at.x : 0);
}

// `left` holds the columns, rows and depth from `a` and `b` on. A plain step is whole and aligned.
void fetch(Fetched *fetched, global const real *a, global const real *b, int2 strides, int3 left,
           bool is_plain) {
#pragma unroll
    for (int i = 0; i < A_FETCHES; i++)
        fetched->a[i] = fetch_quad(a, strides.x, left.zy, fetch_place(i, DEPTH_QUADS), is_plain);
#pragma unroll
    for (int i = 0; i < B_FETCHES; i++)
        fetched->b[i] = fetch_quad(b, strides.y, left.xz, fetch_place(i, COLUMN_QUADS), is_plain);
}

// Rows of a are permuted by their depth, so that a transposing store meets no bank twice.
int a_quad(int k, int quad) {
    return quad ^ (k / 4 * (8 / DEPTH_QUADS));
}

void share(local Step *step, const Fetched *fetched) {
#pragma unroll
    for (int i = 0; i < A_FETCHES; i++) {
        const int2 at = fetch_place(i, DEPTH_QUADS);
        local float *column = (local float *)&step->a[at.x][a_quad(at.x, at.y >> 2)] + (at.y & 3);
        column[0] = fetched->a[i].x;
        column[TILE_ROWS] = fetched->a[i].y;
        column[2 * TILE_ROWS] = fetched->a[i].z;
        column[3 * TILE_ROWS] = fetched->a[i].w;
    }
#pragma unroll
    for (int i = 0; i < B_FETCHES; i++) {
        const int2 at = fetch_place(i, COLUMN_QUADS);
        step->b[at.y][at.x >> 2] = fetched->b[i];
    }
}

void add_products(float4 sums[4 * BLOCKS_DOWN][BLOCKS_ACROSS], local const Step *step, int2 item) {
#pragma unroll
    for (int k = 0; k < TILE_DEPTH; k++)
#pragma unroll
        for (int i = 0; i < BLOCKS_DOWN; i++) {
            const float4 a = step->a[k][a_quad(k, item.y) + i * ITEMS_DOWN];
#pragma unroll
            for (int j = 0; j < BLOCKS_ACROSS; j++) {
                const float4 b = step->b[k][item.x + j * ITEMS_ACROSS];
                sums[4 * i][j] += a.x * b;
                sums[4 * i + 1][j] += a.y * b;
                sums[4 * i + 2][j] += a.z * b;
                sums[4 * i + 3][j] += a.w * b;
            }
        }
}

kernel __attribute__((reqd_work_group_size(LOCAL_X, 1, 1))) void
gemm_tiled(OUTPUT_PARAMETERS, TENSOR(const real, a), TENSOR(const real, b), int4 size) {
    local Step steps[2];
    // Neighbours in pairs read the same quad of b, which halves the traffic from local memory.
    const uint id = get_local_id(0);
    const int2 item = (int2)(id / 2 % ITEMS_ACROSS, id / (2 * ITEMS_ACROSS) * 2 + id % 2);
    const int4 corner = tile_corner(slices);
    const int first_k = corner.z * size.w;
    const int2 strides = (int2)(a_layout.y, b_layout.y);
    int3 left = (int3)(size.xy - corner.xy, min(size.z - first_k, size.w));
    a = AT(a, (int4)(first_k, corner.y, 0, corner.w));
    b = AT(b, (int4)(corner.x, first_k, 0, corner.w));
    const bool is_plain = left.x >= TILE_COLUMNS && left.y >= TILE_ROWS &&
                          has_aligned_rows(a, a_layout) && has_aligned_rows(b, b_layout);

    float4 sums[4 * BLOCKS_DOWN][BLOCKS_ACROSS] = {{0}};
    Fetched fetched;
    fetch(&fetched, a, b, strides, left, false);
    for (int turn = 0; left.z > 0; turn ^= 1) {
        share(&steps[turn], &fetched);
        barrier(CLK_LOCAL_MEM_FENCE);
        // The next step's loads are in flight during this step's arithmetic.
        a += TILE_DEPTH;
        b += TILE_DEPTH * strides.y;
        left.z -= TILE_DEPTH;
        if (is_plain && left.z >= TILE_DEPTH)
            fetch(&fetched, a, b, strides, left, true);
        else
            fetch(&fetched, a, b, strides, left, false);
        add_products(sums, &steps[turn], item);
    }

#pragma unroll
    for (int i = 0; i < 4 * BLOCKS_DOWN; i++)
#pragma unroll
        for (int j = 0; j < BLOCKS_ACROSS; j++) {
            const int2 block = item + (int2)(j * ITEMS_ACROSS, i / 4 * ITEMS_DOWN);
            const int4 at = corner + (int4)(4 * block.x, 4 * block.y + i % 4, 0, 0);
            store_sums(OUTPUT_ARGUMENTS, size, at, sums[i][j]);
        }
}

#endif
