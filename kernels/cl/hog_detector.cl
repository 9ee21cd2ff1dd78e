// A column of a group shares the rows of one window.
//
//   window  its size and its step in blocks, each way
//   sizes   the windows and the blocks in a row, the quads in a block, and the list's capacity
//   label   the pixels from one window to the next, each way, and the model's number
kernel void score_windows(TENSOR(float, list), TENSOR(uint, count), TENSOR(const float, features),
                          TENSOR(const float, weights), int4 window, int4 sizes, int4 label,
                          float bias, float threshold) {
    local float shares[LOCAL_Y][LOCAL_X];
    const int2 id = (int2)(get_local_id(0), get_local_id(1));
    const int2 place = (int2)(get_global_id(0), get_group_id(1));
    const int2 corner = place * window.zw;
    const bool exists = place.x < sizes.x;
    float4 sums = 0;
    for (int y = id.y; y < window.y && exists; y += LOCAL_Y) {
        global const float4 *weight = (global const float4 *)AT(weights, (int4)(0, y, 0, 0));
        global const float4 *row =
            (global const float4 *)AT(features, (int4)(4 * corner.x, corner.y + y, 0, 0));
        for (int x = 0; x < window.x; x++)
            for (int quad = 0; quad < sizes.z; quad++)
                sums += *weight++ * row[quad * sizes.y + x];
    }
    shares[id.y][id.x] = sums.x + sums.y + sums.z + sums.w;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id.y > 0 || !exists)
        return;
    float score = bias;
    for (int i = 0; i < LOCAL_Y; i++)
        score += shares[i][id.x];
    if (score > threshold) {
        const int slot = atomic_inc(AT(count, (int4)0));
        if (slot < sizes.w)
            store_reals(AT(list, (int4)(0, slot, 0, 0)), 4,
                        (float4)(convert_float2(place * label.xy), label.z, score));
    }
}
