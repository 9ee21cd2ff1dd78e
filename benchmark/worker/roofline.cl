// The loops that find a GPU's limits. No result is ever below zero, but the compiler cannot know.

kernel void multiply(TENSOR(float4, dst), TENSOR(const float4, src), int rounds) {
    const float factor = 1.0f / rounds;
    float4 sums[8];
    for (int i = 0; i < 8; i++)
        sums[i] = (float4)(0, 1, 2, 3) + (4 * i + get_global_id(0));
    for (int round = 0; round < rounds; round += 8)
#pragma unroll
        for (int i = 0; i < 64; i++)
            sums[i % 8] = mad(sums[i % 8], factor, factor);
    const float4 sum =
        sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
    if (sum.x + sum.y + sum.z + sum.w < 0)
        dst[0] = sum;
}

enum { READ, WRITE, COPY };

kernel void stream(TENSOR(uint4, dst), TENSOR(const uint4, src), int kind) {
    const int group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    const int first = 4 * LOCAL_X * group + get_local_id(0);
    uint4 values[4];
    // They differ, since some GPUs compress what is all the same.
    for (int i = 0; i < 4; i++)
        values[i] = kind == WRITE ? (uint4)(1, 3, 5, 7) * 40503 * (first + i) >> 1
                                  : src[first + i * LOCAL_X];
    if (kind != READ || any(as_int4(values[0] | values[1] | values[2] | values[3])))
        for (int i = 0; i < 4; i++)
            dst[first + i * LOCAL_X] = values[i];
}
