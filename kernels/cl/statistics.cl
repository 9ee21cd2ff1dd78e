// Reductions over a whole tensor of F32 or U8, after pieces.cl. kernels/gpu/image/mean_std_dev.c
// explains Totals.

#if defined(F32) && F32
typedef float4 Totals;
#else
typedef uint4 Totals;
#endif

#if defined(ENTRY_count_levels)
kernel void count_levels(TENSOR(uint, partials), TENSOR(const uchar, src), int4 shape) {
    local uint counts[256];
    for (int level = get_local_id(0); level < 256; level += LOCAL_X)
        counts[level] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < count_pieces(shape); i += get_global_size(0)) {
        const Item item = find_piece(i, shape);
        const uint4 piece = load_piece(AT(src, item.at), item.count);
#pragma unroll
        for (int k = 0; k < PIECE; k++)
            if (k < item.count)
                atomic_inc(counts + piece_element(piece, k));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int level = get_local_id(0); level < 256; level += LOCAL_X)
        *AT(partials, (int4)(level, (int)get_group_id(0), 0, 0)) = counts[level];
}
#else
// Leaves the sum of the group's totals in shares[0], for work-item 0.
void add_up(local Totals *shares, Totals own) {
    const int id = get_local_id(0);
    shares[id] = own;
    for (int distance = LOCAL_X / 2; distance > 0; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < distance)
            shares[id] += shares[id + distance];
    }
}
#endif

#if defined(ENTRY_total_pieces)
kernel void total_pieces(TENSOR(Totals, partials), TENSOR(const element, src), int4 shape) {
    local Totals shares[LOCAL_X];
    Totals own = 0;
    for (int i = get_global_id(0); i < count_pieces(shape); i += get_global_size(0)) {
        const Item item = find_piece(i, shape);
        const uint4 piece = load_piece(AT(src, item.at), item.count);
#pragma unroll
        for (int k = 0; k < PIECE; k++) {
            own.x += piece_element(piece, k);
            own.z += piece_element(piece, k) * piece_element(piece, k);
        }
    }
#if !F32
    own = (uint4)(own.x & 0x3FFF, own.x >> 14, own.z & 0x3FFF, own.z >> 14);
#endif
    add_up(shares, own);
    if (get_local_id(0) == 0)
        partials[get_group_id(0)] = shares[0];
}
#elif defined(ENTRY_mean_std_dev)
kernel void mean_std_dev(TENSOR(const Totals, partials), TENSOR(float, mean), TENSOR(float, stddev),
                         int groups, float count) {
    local Totals shares[LOCAL_X];
    Totals own = 0;
    for (int i = get_local_id(0); i < groups; i += LOCAL_X)
        own += partials[i];
    add_up(shares, own);
    if (get_local_id(0) == 0) {
        const float4 parts = convert_float4(shares[0]);
        const float2 means = (parts.even + parts.odd * 16384) / count;
        // Fused, the subtraction would give a lone element the rounding error of its square.
        const float variance = count > 1 ? means.y - means.x * means.x : 0;
        *AT(mean, (int4)0) = means.x;
        *AT(stddev, (int4)0) = variance < 0 ? 0 : sqrt(variance);
    }
}
#endif
