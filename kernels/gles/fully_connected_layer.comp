REAL_OUTPUT(dst, 0)
REAL_INPUT(src, 1)
REAL_INPUT(weights, 2)
TENSOR(readonly, bias, 3)
layout(location = 4) uniform vec4 ramp;
layout(location = 5) uniform ivec4 dst_steps;
layout(location = 6) uniform ivec4 src_steps;
// The width and the height of src, and the numbers of inputs and of outputs.
layout(location = 7) uniform ivec4 size;
layout(location = 8) uniform int is_flat;

SHARED_QUADS(shares, LOCAL_X)

// The first `count` of four inputs of a batch, from number k in the order of the weights.
vec4 gather_inputs(int start, int k, int count) {
    ivec4 numbers = k + min(ivec4(0, 1, 2, 3), count - 1);
    ivec4 rows = numbers, planes = numbers;
    if (size.x * size.y > 1) {
        rows = numbers / size.x;
        planes = rows / size.y;
    }
    ivec4 at = start + (numbers - rows * size.x) * src_steps.x +
               (rows - planes * size.y) * src_steps.y + planes * src_steps.z;
    vec4 inputs = vec4(src_get(at.x), src_get(at.y), src_get(at.z), src_get(at.w));
    return first_reals(inputs, count);
}

// For the packet of inputs from number k. `rows` are the places of the packets of weights.
vec4 packet_products(int start, int k, ivec4 rows) {
    uvec4 words[4];
    for (int row = 0; row < 4; row++)
        words[row] = weights_quads[rows[row]];
    Packet inputs;
    if (is_flat != 0 && start % PACKET == 0)
        inputs = unpack(src_quads[(start + k) / PACKET]);
    else
        for (int i = 0; i < QUADS; i++)
            inputs.quads[i] = gather_inputs(start, k + 4 * i, 4);
    vec4 sums = vec4(0.0);
    for (int row = 0; row < 4; row++)
        for (int i = 0; i < QUADS; i++)
            sums[row] += dot(inputs.quads[i], unpack(words[row]).quads[i]);
    return sums;
}

// Gives work-item 0 the sum of the group's values.
vec4 add_up(int id, vec4 own) {
    const int ADDERS = 8;
    shares_set(id, own);
    memoryBarrierShared();
    barrier();
    if (id < ADDERS) {
        for (int i = ADDERS; i < LOCAL_X; i += ADDERS)
            own += shares_get(id + i);
        shares_set(id, own);
    }
    memoryBarrierShared();
    barrier();
    for (int i = 1; i < ADDERS; i++)
        own += shares_get(i);
    return own;
}

void main() {
    int id = int(gl_LocalInvocationIndex);
    int first = 4 * int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x);
    int batch = int(gl_WorkGroupID.z);
    int start = src_layout.x + batch * src_steps.w;
    ivec4 rows = weights_layout.x + min(first + ivec4(0, 1, 2, 3), size.w - 1) * weights_layout.y;
    vec4 sums = vec4(0.0);
    int packets = (weights_layout.x | weights_layout.y) % PACKET == 0 ? size.z / PACKET : 0;
    for (int i = id; i < packets; i += LOCAL_X)
        sums += packet_products(start, i * PACKET, rows / PACKET + i);
    for (int k = packets * PACKET + 4 * id; k < size.z; k += 4 * LOCAL_X) {
        int count = size.z - k;
        vec4 inputs = is_flat != 0 ? src_load(start + k, count) : gather_inputs(start, k, count);
        sums += inputs * mat4(weights_load(rows.x + k, count), weights_load(rows.y + k, count),
                              weights_load(rows.z + k, count), weights_load(rows.w + k, count));
    }
    sums = add_up(id, sums);
    if (id > 0 || first >= size.w)
        return;
    vec4 results =
        apply_ramp(ramp, sums + uintBitsToFloat(bias_quads[(bias_layout.x + first) >> 2]));
    int to = dst_layout.x + batch * dst_steps.w + first * dst_steps.z;
    int count = min(size.w - first, 4);
    if (dst_steps.z == 1)
        dst_store(to, count, results);
    else
        for (int i = 0; i < count; i++)
            dst_store(to + i * dst_steps.z, 1, vec4(results[i]));
}
