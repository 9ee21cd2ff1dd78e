#version 310 es
// Transposes 32-bit elements through shared memory, so that reads and writes both run along rows.
layout(local_size_x = TILE, local_size_y = TILE) in;
layout(std430, binding = 0) readonly buffer Source {
    uint src[];
};
layout(std430, binding = 1) writeonly buffer Destination {
    uint dst[];
};
uniform uvec2 size; // of src
uniform uint src_pitch, dst_pitch;

shared uint tile[TILE][TILE + 1];

void main() {
    uvec2 corner = gl_WorkGroupID.xy * uint(TILE);
    uvec2 own = gl_LocalInvocationID.xy;
    uvec2 from = corner + own;
    if (all(lessThan(from, size)))
        tile[own.y][own.x] = src[from.y * src_pitch + from.x];
    memoryBarrierShared();
    barrier();
    uvec2 to = corner.yx + own;
    if (all(lessThan(to, size.yx)))
        dst[to.y * dst_pitch + to.x] = tile[own.x][own.y];
}
