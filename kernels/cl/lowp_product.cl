// A point in the product is a column within its group, a row, a slice and a group.
//
//   route    the number of slices; whether dst is NCHW; whether the first launch finishes
//   sides    the width and height of src, and of dst
//   window   its width, the channels of a group, and the padding at the left and the top
//   moves    the stride and the dilation
//   size     the columns of a group, the rows, the quads of depth, and those of a slice
//   zeros    the zero points of src and of the weights

#if REQUANTISES
#define result uchar
#else
#define result int
#endif

#define OUTPUT_PARAMETERS \
    TENSOR(result, dst), TENSOR(int, partial), TENSOR(const int, bias), int4 requantiser, int4 route

void finish(global result *dst, int count, int4 requantiser, int4 sums) {
#if REQUANTISES
    store_u8s(dst, count, requantise(requantiser, sums));
#else
    store_s32s(dst, count, sums);
#endif
}

#if defined(ENTRY_lowp_finish)

kernel void lowp_finish(OUTPUT_PARAMETERS, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const int4 at = item.at;
    int4 from = route.y ? (int4)(at.x + shape.x * (at.y + shape.y * at.w), at.z, 0, 0)
                        : (int4)(at.x, at.y + shape.y * (at.z + shape.z * at.w), 0, 0);
    bias += bias_layout.x;
    int4 sums = route.y ? (int4)bias[at.z] : load_s32s(bias + at.x, item.count);
    const int4 lanes = min((int4)(0, 1, 2, 3), (int4)(item.count - 1));
#pragma unroll 8
    for (; from.z < route.x; from.z++) {
        global const int *first = AT(partial, from);
        sums += (int4)(first[lanes.x], first[lanes.y], first[lanes.z], first[lanes.w]);
    }
    finish(AT(dst, at), item.count, requantiser, sums);
}

#else

#define INPUT_PARAMETERS                                                                         \
    TENSOR(const uchar, src), TENSOR(const uchar, weights), int4 steps, int4 sides, int4 window, \
        int4 moves, int4 size, int4 zeros, int sign_bit

typedef struct {
    global result *dst;
    global int *partial;
    global const int *bias;
    global const uchar *src, *weights;
    int4 dst_layout, partial_layout, weights_layout;
    int4 requantiser, route, steps, sides, window, moves, size, zeros;
    int sign_bit;
} Product;

#define PRODUCT                                                                                    \
    {                                                                                              \
        dst, partial, bias + bias_layout.x, src + src_layout.x, weights, dst_layout,               \
            partial_layout, weights_layout, requantiser, route, steps, sides, window, moves, size, \
            zeros, sign_bit                                                                        \
    }

// The column, row and batch of dst that a row of the product stands for.
int3 place_of(const Product *p, int row) {
    const int line = row / p->sides.z;
    const int batch = line / p->sides.w;
    return (int3)(row - line * p->sides.z, line - batch * p->sides.w, batch);
}

// A quad's first channel and its tap. It has no channels if it lies beyond the slice.
int2 locate_quad(const Product *p, int quad, int end) {
    const int quads_in_tap = (p->window.y + 3) >> 2;
    const int tap = quad / quads_in_tap;
    return quad < end ? (int2)(4 * (quad - tap * quads_in_tap), tap) : (int2)(p->window.y, 0);
}

// Less the zero point. The padding, and all else that does not exist, is 0.
int4 fetch_inputs(const Product *p, int3 place, int group, int2 quad) {
    const int down = quad.y / p->window.x;
    const int2 tap = (int2)(quad.y - down * p->window.x, down);
    const int2 at = place.xy * p->moves.xy - p->window.zw + tap * p->moves.zw;
    const int count = p->window.y - quad.x;
    if (count <= 0 || at.x < 0 || at.y < 0 || at.x >= p->sides.x || at.y >= p->sides.y)
        return (int4)0;
    const int4 index = (int4)(at, group * p->window.y + quad.x, place.z) * p->steps;
    global const uchar *first = p->src + index.x + index.y + index.z + index.w;
    const int step = p->steps.z;
    const int4 bytes =
        step == 1 ? load_u8s(first, count)
                  : (int4)(first[0], count > 1 ? first[step] : 0, count > 2 ? first[2 * step] : 0,
                           count > 3 ? first[3 * step] : 0);
    return (byte_values(bytes, p->sign_bit) - p->zeros.x) & ((int4)(0, 1, 2, 3) < count);
}

// Four columns for one channel of a quad, less the zero point.
int4 fetch_weights(const Product *p, int column, int group, int2 quad, int channel) {
    const int4 at = (int4)(column, quad.x + channel, quad.y, group);
    const int count = at.y < p->window.y ? p->size.x - column : 0;
    return byte_values(load_u8s(AT(p->weights, at), count), p->sign_bit) - p->zeros.y;
}

void store_sums(const Product *p, int4 at, int4 sums) {
    const int count = at.y < p->size.y ? p->size.x - at.x : 0;
    const int output = at.w * p->size.x + at.x;
    if (count <= 0)
        return;
    if (p->route.z) {
        finish(AT(p->dst, (int4)(output, place_of(p, at.y))), count, p->requantiser,
               sums + load_s32s(p->bias + output, count));
    } else if (p->route.y) {
        const int each[4] = {sums.x, sums.y, sums.z, sums.w};
        for (int i = 0; i < 4; i++)
            if (i < count)
                *AT(p->partial, (int4)(at.y, output + i, at.z, 0)) = each[i];
    } else {
        store_s32s(AT(p->partial, (int4)(output, at.y, at.z, 0)), count, sums);
    }
}

// The first point of a group of work-items that covers so many columns and rows.
int4 corner_of(const Product *p, int columns, int rows) {
    const int layer = get_group_id(2);
    return (int4)((int)get_group_id(1) * columns, (int)get_group_id(0) * rows, layer % p->route.x,
                  layer / p->route.x);
}

#endif
#if defined(ENTRY_lowp_rows)

kernel void lowp_rows(OUTPUT_PARAMETERS, INPUT_PARAMETERS) {
    const Product p = PRODUCT;
    const int4 at = corner_of(&p, 4 * LOCAL_X, 1) + (int4)(4 * (int)get_local_id(0), 0, 0, 0);
    if (at.x >= size.x)
        return;
    const int3 place = place_of(&p, at.y);
    const int end = min((at.z + 1) * size.w, size.z);
    int4 sums = 0;
    for (int number = at.z * size.w; number < end; number++) {
        const int2 quad = locate_quad(&p, number, end);
        const int4 inputs = fetch_inputs(&p, place, at.w, quad);
        sums += inputs.x * fetch_weights(&p, at.x, at.w, quad, 0) +
                inputs.y * fetch_weights(&p, at.x, at.w, quad, 1) +
                inputs.z * fetch_weights(&p, at.x, at.w, quad, 2) +
                inputs.w * fetch_weights(&p, at.x, at.w, quad, 3);
    }
    store_sums(&p, at, sums);
}

#elif defined(ENTRY_lowp_tiled)

// A work-item sums 8 rows of 4 in a tile of 64x64, through steps of 16 in depth. GPUs multiply
// floats fastest, and F32 is exact for 64 products of up to 510^2, so each four steps are summed
// so. The spare quad in a row of inputs spreads a transposing store over the banks.
enum { SIDE = 64, SIDE_QUADS = SIDE / 4, STEP_QUADS = 4, EXACT_STEPS = 4, ITEM_ROWS = 8 };

typedef struct {
    float4 inputs[4 * STEP_QUADS][SIDE_QUADS + 1], weights[4 * STEP_QUADS][SIDE_QUADS];
} Step;

// A work-item's share of a step, on its way to local memory: a quad of each of two rows, and two
// channels of four columns.
typedef struct {
    int4 inputs[2], weights[2];
} Fetched;

Fetched fetch(const Product *p, int4 corner, const int3 places[2], int first, int end) {
    const int id = get_local_id(0);
    const int2 of_inputs = locate_quad(p, first + id % STEP_QUADS, end);
    const int2 of_weights = locate_quad(p, first + id / (2 * SIDE_QUADS), end);
    Fetched fetched;
#pragma unroll
    for (int i = 0; i < 2; i++) {
        fetched.inputs[i] = fetch_inputs(p, places[i], corner.w, of_inputs);
        fetched.weights[i] = fetch_weights(p, corner.x + id % SIDE_QUADS * 4, corner.w, of_weights,
                                           id / SIDE_QUADS % 2 * 2 + i);
    }
    return fetched;
}

int fetched_row(int i) {
    return get_local_id(0) / STEP_QUADS + i * (SIDE / 2);
}

void share(local Step *step, Fetched fetched) {
    const int id = get_local_id(0);
#pragma unroll
    for (int i = 0; i < 2; i++) {
        const int k = id % STEP_QUADS * 4;
        ((local float *)step->inputs[k])[fetched_row(i)] = fetched.inputs[i].x;
        ((local float *)step->inputs[k + 1])[fetched_row(i)] = fetched.inputs[i].y;
        ((local float *)step->inputs[k + 2])[fetched_row(i)] = fetched.inputs[i].z;
        ((local float *)step->inputs[k + 3])[fetched_row(i)] = fetched.inputs[i].w;
        step->weights[id / SIDE_QUADS * 2 + i][id % SIDE_QUADS] =
            convert_float4(fetched.weights[i]);
    }
}

void add_products(float4 sums[ITEM_ROWS], local const Step *step, int2 item) {
#pragma unroll 4
    for (int k = 0; k < 4 * STEP_QUADS; k++) {
        const float4 weights = step->weights[k][item.x];
#pragma unroll
        for (int i = 0; i < 2; i++) {
            const float4 inputs = step->inputs[k][2 * item.y + i];
            sums[4 * i] += inputs.x * weights;
            sums[4 * i + 1] += inputs.y * weights;
            sums[4 * i + 2] += inputs.z * weights;
            sums[4 * i + 3] += inputs.w * weights;
        }
    }
}

kernel __attribute__((reqd_work_group_size(LOCAL_X, 1, 1))) void lowp_tiled(OUTPUT_PARAMETERS,
                                                                            INPUT_PARAMETERS) {
    local Step step;
    const Product p = PRODUCT;
    const int id = get_local_id(0);
    const int2 item = (int2)(id % SIDE_QUADS, id / SIDE_QUADS);
    const int4 corner = corner_of(&p, SIDE, SIDE);
    const int3 places[2] = {place_of(&p, min(corner.y + fetched_row(0), size.y - 1)),
                            place_of(&p, min(corner.y + fetched_row(1), size.y - 1))};
    const int end = min((corner.z + 1) * size.w, size.z);
    int4 totals[ITEM_ROWS] = {0};
    float4 sums[ITEM_ROWS] = {0};
    Fetched fetched = fetch(&p, corner, places, corner.z * size.w, end);
    for (int next = corner.z * size.w; next < end;) {
        next += STEP_QUADS;
        share(&step, fetched);
        barrier(CLK_LOCAL_MEM_FENCE);
        // The next step's loads are in flight during this step's arithmetic.
        fetched = fetch(&p, corner, places, next, end);
        add_products(sums, &step, item);
        if (next % (EXACT_STEPS * STEP_QUADS) == 0 || next >= end)
#pragma unroll
            for (int i = 0; i < ITEM_ROWS; i++) {
                totals[i] += convert_int4(sums[i]);
                sums[i] = 0;
            }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int i = 0; i < ITEM_ROWS; i++)
        store_sums(&p, corner + (int4)(4 * item.x, ITEM_ROWS * item.y + i, 0, 0), totals[i]);
}

#endif
