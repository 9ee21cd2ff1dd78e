// A point in the product is a column within its group, a row, a slice and a group.

#if REQUANTISES
U8_OUTPUT(dst, 0)
#else
S32_OUTPUT(dst, 0)
#endif
TENSOR(READ_WRITE, partial, 1)
TENSOR(readonly, bias, 2)
layout(location = 3) uniform ivec4 requantiser;
// The number of slices; whether dst is NCHW; whether the first launch finishes.
layout(location = 4) uniform ivec4 route;

// Lanes beyond the count repeat the last.
ivec4 four_from(int first, int count) {
    return first + min(ivec4(0, 1, 2, 3), count - 1);
}

#define GATHER(words, at) ivec4(words[at.x], words[at.y], words[at.z], words[at.w])

void finish(ivec4 at, int count, ivec4 sums) {
    ivec4 outputs = bias_layout.x + (route.y != 0 ? ivec4(at.z) : four_from(at.x, count));
    sums += GATHER(bias_words, outputs);
#if REQUANTISES
    sums = requantise(requantiser, sums);
#endif
    dst_store(AT(dst, at), count, sums);
}

#if defined(ENTRY_lowp_finish)

layout(location = 5) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    ivec4 at = item.at;
    ivec4 from = route.y != 0 ? ivec4(at.x + shape.x * (at.y + shape.y * at.w), at.z, 0, 0)
                              : ivec4(at.x, at.y + shape.y * (at.z + shape.z * at.w), 0, 0);
    ivec4 sums = ivec4(0);
    ivec4 first = four_from(AT(partial, from), item.count);
    // Several slices at a time, so that their loads are in flight together.
    for (int slice = 0; slice < route.x; slice += 8)
        for (int i = 0; i < 8; i++) {
            ivec4 places = first + min(slice + i, route.x - 1) * partial_layout.z;
            sums += GATHER(partial_words, places) * int(slice + i < route.x);
        }
    finish(at, item.count, sums);
}

#else

U8_INPUT(src, 5)
U8_INPUT(weights, 6)
layout(location = 7) uniform ivec4 steps;
layout(location = 8) uniform ivec4 sides;  // the width and height of src, and of dst
layout(location = 9) uniform ivec4 window; // its width, a group's channels, left and top padding
layout(location = 10) uniform ivec4 moves; // the stride and the dilation
layout(location = 11) uniform ivec4 size; // a group's columns, rows, quads of depth, and of a slice
layout(location = 12) uniform ivec4 zeros; // the zero points of src and of the weights
layout(location = 13) uniform int sign_bit;

// The column, row and batch of dst that a row of the product stands for.
ivec3 place_of(int row) {
    int line = row / sides.z;
    int batch = line / sides.w;
    return ivec3(row - line * sides.z, line - batch * sides.w, batch);
}

// A quad's first channel and its tap. It has no channels if it lies beyond the slice.
ivec2 locate_quad(int quad, int end) {
    int quads_in_tap = (window.y + 3) >> 2;
    int tap = quad / quads_in_tap;
    return quad < end ? ivec2(4 * (quad - tap * quads_in_tap), tap) : ivec2(window.y, 0);
}

// A quad of inputs as it is loaded, and how many of them exist. The padding does not.
struct Inputs {
    uint bytes;
    int count;
};

// Bytes are unpacked apart from their fetch, which so need not wait for them.
Inputs fetch_inputs(ivec3 place, int group, ivec2 quad) {
    int down = quad.y / window.x;
    ivec2 at = place.xy * moves.xy - window.zw + ivec2(quad.y - down * window.x, down) * moves.zw;
    Inputs inputs = Inputs(0u, all(lessThan(uvec2(at), uvec2(sides.xy))) ? window.y - quad.x : 0);
    ivec4 index = ivec4(at, group * window.y + quad.x, place.z) * steps;
    int first = src_layout.x + index.x + index.y + index.z + index.w;
    if (inputs.count > 0 && steps.z == 1 && (first & 3) == 0) {
        inputs.bytes = src_words[first >> 2];
    } else if (inputs.count > 0) {
        ivec4 each = first + four_from(0, inputs.count) * steps.z;
        inputs.bytes =
            pack_u8s(ivec4(src_get(each.x), src_get(each.y), src_get(each.z), src_get(each.w)));
    }
    return inputs;
}

// Four columns for one channel of a quad. Where there are none, any will do.
uint fetch_weights(int column, int group, ivec2 quad, int channel) {
    ivec4 at = ivec4(min(column, size.x - 1), min(quad.x + channel, window.y - 1), quad.y, group);
    return weights_words[AT(weights, at) >> 2];
}

// Less the zero point. What does not exist is 0.
ivec4 input_values(Inputs inputs) {
    return first_integers(byte_values(unpack_u8s(inputs.bytes), sign_bit) - zeros.x, inputs.count);
}

ivec4 weight_values(uint bytes) {
    return byte_values(unpack_u8s(bytes), sign_bit) - zeros.y;
}

void store_sums(ivec4 at, ivec4 sums) {
    int count = at.y < size.y ? size.x - at.x : 0;
    int channel = at.w * size.x + at.x;
    if (count <= 0)
        return;
    if (route.z != 0) {
        finish(ivec4(channel, place_of(at.y)), count, sums);
        return;
    }
    ivec2 to = route.y != 0 ? ivec2(at.y, channel) : ivec2(channel, at.y);
    int first = AT(partial, ivec4(to, at.z, 0));
    int pitch = route.y != 0 ? partial_layout.y : 1;
    for (int i = 0; i < 4; i++)
        if (i < count)
            partial_words[first + i * pitch] = uint(sums[i]);
}

// The first point of a group of work-items that covers so many columns and rows.
ivec4 corner_of(int columns, int rows) {
    ivec3 id = ivec3(gl_WorkGroupID);
    return ivec4(id.y * columns, id.x * rows, id.z % route.x, id.z / route.x);
}

#endif
#if defined(ENTRY_lowp_rows)

void main() {
    ivec4 at = corner_of(4 * LOCAL_X, 1) + ivec4(4 * int(gl_LocalInvocationIndex), 0, 0, 0);
    if (at.x >= size.x)
        return;
    ivec3 place = place_of(at.y);
    int end = min((at.z + 1) * size.w, size.z);
    ivec4 sums = ivec4(0);
    for (int number = at.z * size.w; number < end; number++) {
        ivec2 quad = locate_quad(number, end);
        uvec4 bytes;
        for (int i = 0; i < 4; i++)
            bytes[i] = fetch_weights(at.x, at.w, quad, i);
        ivec4 inputs = input_values(fetch_inputs(place, at.w, quad));
        for (int i = 0; i < 4; i++)
            sums += inputs[i] * weight_values(bytes[i]);
    }
    store_sums(at, sums);
}

#elif defined(ENTRY_lowp_tiled)

// A work-item sums 8 rows of 4 in a tile of 64x64, through steps of 16 in depth. GPUs multiply
// floats fastest, and F32 is exact for 64 products of up to 510^2, so each four steps are summed
// so. The spare floats in a row of inputs spread a transposing store over the banks.
const int SIDE = 64;
const int SIDE_QUADS = SIDE / 4;
const int STEP_QUADS = 4;
const int EXACT_STEPS = 4;
const int ITEM_ROWS = 8;
const int INPUT_PITCH = SIDE + 4;

shared float step_inputs[4 * STEP_QUADS * INPUT_PITCH];
SHARED_QUADS(step_weights, 4 * STEP_QUADS * SIDE_QUADS)

// The work-item's share of a step, on its way to shared memory: a quad of each of two rows, and two
// channels of four columns.
Inputs fetched_inputs[2];
uint fetched_weights[2];
ivec3 places[2];

vec4 sums[ITEM_ROWS];
ivec4 totals[ITEM_ROWS];

void fetch(int id, ivec4 corner, int first, int end) {
    ivec2 of_inputs = locate_quad(first + id % STEP_QUADS, end);
    ivec2 of_weights = locate_quad(first + id / (2 * SIDE_QUADS), end);
    for (int i = 0; i < 2; i++) {
        fetched_inputs[i] = fetch_inputs(places[i], corner.w, of_inputs);
        fetched_weights[i] = fetch_weights(corner.x + id % SIDE_QUADS * 4, corner.w, of_weights,
                                           id / SIDE_QUADS % 2 * 2 + i);
    }
}

int fetched_row(int id, int i) {
    return id / STEP_QUADS + i * (SIDE / 2);
}

void share(int id) {
    for (int i = 0; i < 2; i++) {
        vec4 inputs = vec4(input_values(fetched_inputs[i]));
        for (int k = 0; k < 4; k++)
            step_inputs[(id % STEP_QUADS * 4 + k) * INPUT_PITCH + fetched_row(id, i)] = inputs[k];
        step_weights_set((id / SIDE_QUADS * 2 + i) * SIDE_QUADS + id % SIDE_QUADS,
                         vec4(weight_values(fetched_weights[i])));
    }
}

void add_products(ivec2 item) {
    for (int k = 0; k < 4 * STEP_QUADS; k++) {
        vec4 weights = step_weights_get(k * SIDE_QUADS + item.x);
        for (int i = 0; i < ITEM_ROWS; i++)
            sums[i] += step_inputs[k * INPUT_PITCH + ITEM_ROWS * item.y + i] * weights;
    }
}

void main() {
    int id = int(gl_LocalInvocationIndex);
    ivec2 item = ivec2(id % SIDE_QUADS, id / SIDE_QUADS);
    ivec4 corner = corner_of(SIDE, SIDE);
    for (int i = 0; i < 2; i++)
        places[i] = place_of(min(corner.y + fetched_row(id, i), size.y - 1));
    for (int i = 0; i < ITEM_ROWS; i++) {
        sums[i] = vec4(0.0);
        totals[i] = ivec4(0);
    }
    int end = min((corner.z + 1) * size.w, size.z);
    fetch(id, corner, corner.z * size.w, end);
    for (int next = corner.z * size.w; next < end;) {
        next += STEP_QUADS;
        share(id);
        memoryBarrierShared();
        barrier();
        // The next step's loads are in flight during this step's arithmetic.
        fetch(id, corner, next, end);
        add_products(item);
        if (next % (EXACT_STEPS * STEP_QUADS) == 0 || next >= end)
            for (int i = 0; i < ITEM_ROWS; i++) {
                totals[i] += ivec4(sums[i]);
                sums[i] = vec4(0.0);
            }
        barrier();
    }
    for (int i = 0; i < ITEM_ROWS; i++)
        store_sums(corner + ivec4(4 * item.x, ITEM_ROWS * item.y + i, 0, 0), totals[i]);
}

#endif
