// A column of a group shares the rows of one window.
//
//   window  its size and its step in blocks, each way
//   sizes   the windows and the blocks in a row, the quads in a block, and the list's capacity
//   label   the pixels from one window to the next, each way, and the model's number
REAL_OUTPUT(list, 0)
TENSOR(READ_WRITE, count, 1)
TENSOR(readonly, features, 2)
TENSOR(readonly, weights, 3)
layout(location = 4) uniform ivec4 window;
layout(location = 5) uniform ivec4 sizes;
layout(location = 6) uniform ivec4 label;
layout(location = 7) uniform float bias;
layout(location = 8) uniform float threshold;

shared float shares[LOCAL_Y][LOCAL_X];

void main() {
    ivec2 id = ivec2(gl_LocalInvocationID.xy);
    ivec2 place = ivec2(gl_GlobalInvocationID.x, gl_WorkGroupID.y);
    ivec2 corner = place * window.zw;
    bool exists = place.x < sizes.x;
    vec4 sums = vec4(0.0);
    for (int y = id.y; y < window.y && exists; y += LOCAL_Y) {
        int weight = AT(weights, ivec4(0, y, 0, 0)) >> 2;
        int row = AT(features, ivec4(4 * corner.x, corner.y + y, 0, 0)) >> 2;
        for (int x = 0; x < window.x; x++)
            for (int quad = 0; quad < sizes.z; quad++)
                sums += uintBitsToFloat(weights_quads[weight++]) *
                        uintBitsToFloat(features_quads[row + quad * sizes.y + x]);
    }
    shares[id.y][id.x] = sums.x + sums.y + sums.z + sums.w;
    barrier();
    if (id.y > 0 || !exists)
        return;
    float score = bias;
    for (int i = 0; i < LOCAL_Y; i++)
        score += shares[i][id.x];
    if (score > threshold) {
        int slot = int(atomicAdd(count_words[AT(count, ivec4(0))], 1u));
        if (slot < sizes.w)
            list_store(AT(list, ivec4(0, slot, 0, 0)), 4, vec4(place * label.xy, label.z, score));
    }
}
