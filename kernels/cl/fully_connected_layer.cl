// `size` holds the width and the height of src, and the numbers of inputs and of outputs.

// The first `count` of four inputs of a batch, from number k in the order of the weights.
float4 gather_inputs(global const real *batch, int4 steps, int4 size, int k, int count) {
    const int4 numbers = k + min((int4)(0, 1, 2, 3), (int4)(count - 1));
    const int4 rows = numbers / size.x;
    const int4 planes = rows / size.y;
    const int4 at =
        (numbers - rows * size.x) * steps.x + (rows - planes * size.y) * steps.y + planes * steps.z;
    const float4 inputs = (float4)(load_real(batch + at.x), load_real(batch + at.y),
                                   load_real(batch + at.z), load_real(batch + at.w));
    return select((float4)0, inputs, (int4)(0, 1, 2, 3) < count);
}

kernel __attribute__((reqd_work_group_size(LOCAL_X, 1, 1))) void
fully_connected_rows(TENSOR(real, dst), TENSOR(const real, src), TENSOR(const real, weights),
                     TENSOR(const float, bias), float4 ramp, int4 dst_steps, int4 src_steps,
                     int4 size, int is_flat) {
    local float4 shares[LOCAL_X];
    const int id = get_local_id(0);
    const int first = 4 * (get_group_id(1) * get_num_groups(0) + get_group_id(0));
    const int batch = get_group_id(2);
    src += src_layout.x + batch * src_steps.w;
    weights += weights_layout.x;
    const int4 rows = min(first + (int4)(0, 1, 2, 3), (int4)(size.w - 1)) * weights_layout.y;
    float4 sums = 0;
    for (int k = 4 * id; k < size.z; k += 4 * LOCAL_X) {
        const int count = size.z - k;
        const float4 inputs =
            is_flat ? load_reals(src + k, count) : gather_inputs(src, src_steps, size, k, count);
        sums += (float4)(dot(inputs, load_reals(weights + rows.x + k, count)),
                         dot(inputs, load_reals(weights + rows.y + k, count)),
                         dot(inputs, load_reals(weights + rows.z + k, count)),
                         dot(inputs, load_reals(weights + rows.w + k, count)));
    }
    shares[id] = sums;
    for (int others = LOCAL_X / 2; others > 0; others /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < others)
            shares[id] += shares[id + others];
    }
    if (id > 0 || first >= size.w)
        return;
    const float4 results = apply_ramp(ramp, shares[0] + vload4(0, bias + bias_layout.x + first));
    const float each[4] = {results.x, results.y, results.z, results.w};
    dst += dst_layout.x + batch * dst_steps.w;
    for (int i = 0; i < min(size.w - first, 4); i++)
        store_real(dst + (first + i) * dst_steps.z, each[i]);
}
