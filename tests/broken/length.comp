#version 310 es
// A sound Floor that takes its count from its buffer.

layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Src {
    float src[];
};
layout(std430, binding = 1) buffer Dst {
    float dst[];
};

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i < dst.length())
        dst[i] = floor(src[i]);
}
