// The loops that find a GPU's limits. No result is ever below zero, but the compiler cannot know.
TENSOR(writeonly, dst, 0)
TENSOR(readonly, src, 1)

#ifdef ENTRY_multiply
layout(location = 2) uniform int rounds;

void main() {
    float factor = 1.0 / float(rounds);
    vec4 sums[8];
    for (int i = 0; i < 8; i++)
        sums[i] = vec4(0, 1, 2, 3) + float(4 * i + int(gl_GlobalInvocationID.x));
    for (int round = 0; round < rounds; round += 4)
        for (int i = 0; i < 32; i++)
            sums[i % 8] = sums[i % 8] * factor + factor;
    vec4 sum = sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
    if (sum.x + sum.y + sum.z + sum.w < 0.0)
        dst_quads[0] = floatBitsToUint(sum);
}
#else
layout(location = 2) uniform int kind;
const int READ = 0, WRITE = 1;

void main() {
    int group = int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x);
    int first = 4 * LOCAL_X * group + int(gl_LocalInvocationID.x);
    uvec4 values[4];
    // They differ, since some GPUs compress what is all the same.
    if (kind == WRITE)
        for (int i = 0; i < 4; i++)
            values[i] = uvec4(1, 3, 5, 7) * 40503u * uint(first + i) >> 1;
    else
        for (int i = 0; i < 4; i++)
            values[i] = src_quads[first + i * LOCAL_X];
    uvec4 all_bits = values[0] | values[1] | values[2] | values[3];
    if (kind != READ || any(lessThan(ivec4(all_bits), ivec4(0))))
        for (int i = 0; i < 4; i++)
            dst_quads[first + i * LOCAL_X] = values[i];
}
#endif
