#version 310 es
// Leaky ReLU as mobile inference engines write it, with four channels to each texel of a 3D
// texture.
layout(local_size_x = 8, local_size_y = 8) in;
uniform highp sampler3D source;
layout(rgba32f, binding = 0) writeonly uniform highp image3D destination;
layout(std140) uniform Settings {
    ivec2 size;
    float slope;
};

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(at.xy, size)))
        return;
    vec4 x = texelFetch(source, at, 0);
    imageStore(destination, at, mix(x, x * slope, lessThan(x, vec4(0.0))));
}
