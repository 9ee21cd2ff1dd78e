#version 450
// Softmax with a work-group for each row. Each subgroup reduces its share, and shared memory joins
// those.
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Source {
    float src[];
};
layout(binding = 1) writeonly buffer Destination {
    float dst[];
};
layout(push_constant) uniform Sizes {
    uint width, src_pitch, dst_pitch;
    float beta;
};

const float LOWEST = -3.4e38;

shared float partial[gl_WorkGroupSize.x];

float reduce(float value, bool is_sum) {
    barrier();
    value = is_sum ? subgroupAdd(value) : subgroupMax(value);
    if (subgroupElect())
        partial[gl_SubgroupID] = value;
    barrier();
    value = partial[0];
    for (uint i = 1; i < gl_NumSubgroups; i++)
        value = is_sum ? value + partial[i] : max(value, partial[i]);
    return value;
}

void main() {
    const uint from = gl_WorkGroupID.x * src_pitch;
    const uint to = gl_WorkGroupID.x * dst_pitch;
    float largest = LOWEST;
    for (uint x = gl_LocalInvocationIndex; x < width; x += gl_WorkGroupSize.x)
        largest = max(largest, src[from + x]);
    largest = reduce(largest, false);
    float sum = 0;
    for (uint x = gl_LocalInvocationIndex; x < width; x += gl_WorkGroupSize.x)
        sum += exp(beta * (src[from + x] - largest));
    sum = reduce(sum, true);
    for (uint x = gl_LocalInvocationIndex; x < width; x += gl_WorkGroupSize.x)
        dst[to + x] = exp(beta * (src[from + x] - largest)) / sum;
}
