// Compiled before every bundled GLES shader.
precision highp float;
precision highp int;
layout(local_size_x = LOCAL_X, local_size_y = LOCAL_Y, local_size_z = LOCAL_Z) in;

// A tensor at a place in the launch's arguments, as 32-bit words and as groups of four of them.
// GLES has no narrower storage. Every row starts on a word, and a kernel may rewrite the spare
// bytes of a row's last word unchanged.
// clang-format off
#define TENSOR(access, name, place) \
    layout(std430, binding = place) access buffer name##_block { uint name##_words[]; }; \
    layout(std430, binding = place) access buffer name##_wide_block { uvec4 name##_quads[]; }; \
    layout(location = place) uniform ivec4 name##_layout;
// clang-format on

#define READ_WRITE // an `access` besides readonly and writeonly

// The index of an element (x, y, z, n), counted in elements from the start of the buffer.
#define AT(name, at) element_index(name##_layout, at)

int element_index(ivec4 strides, ivec4 at) {
    return strides.x + at.x + at.y * strides.y + at.z * strides.z + at.w * strides.w;
}

// A work-item's share of a row: `count` elements from `at`. It is 0 or less outside the tensor.
struct Item {
    ivec4 at;
    int count;
};

// For launches by assay_gpu_launch_rows() and assay_gpu_map().
Item row_item(ivec4 shape) {
    uvec3 id = gl_GlobalInvocationID;
    int row = int(id.z * gl_NumWorkGroups.y) * LOCAL_Y + int(id.y);
    ivec4 at = ivec4(int(id.x) * SPAN, row, 0, 0);
    if (row >= shape.y) {
        int plane = row / shape.y;
        at.yzw = ivec3(row - plane * shape.y, plane % shape.z, plane / shape.z);
    }
    return Item(at, at.w < shape.w ? min(shape.x - at.x, SPAN) : 0);
}

// Rounds to nearest, ties to even. GLSL leaves the rounding of packHalf2x16() to the driver.
uvec4 to_halves(vec4 values) {
    uvec4 bits = floatBitsToUint(values);
    uvec4 size = bits & 0x7FFFFFFFu;
    uvec4 normal = min((size - 0x38000000u + 0xFFFu + ((size >> 13) & 1u)) >> 13, 0x7C00u);
    uvec4 small = uvec4(roundEven(min(abs(values), 1.0) * 16777216.0));
    uvec4 halves = mix(normal, small, lessThan(size, uvec4(0x38800000u)));
    return mix(halves, uvec4(0x7E00u), greaterThan(size, uvec4(0x7F800000u))) |
           ((bits >> 16) & 0x8000u);
}

// Tensors of F16 if that is defined as 1, or else of F32. name_get() reads any one element.
// name_load() and name_store() take the first `count` of four, from an index that starts a word;
// the rest read as 0.
// clang-format off
#if defined(F16)
#define REALS_ARE_HALVES F16
#else
#define REALS_ARE_HALVES 0
#endif
#if REALS_ARE_HALVES
#define REAL_INPUT(name, place) \
    TENSOR(readonly, name, place) \
    float name##_get(int i) { return unpackHalf2x16(name##_words[i >> 1] >> ((i & 1) * 16)).x; } \
    vec4 name##_load(int i, int count) { \
        vec4 values = vec4(0.0); \
        if (count > 0) values.xy = unpackHalf2x16(name##_words[i >> 1]); \
        if (count > 2) values.zw = unpackHalf2x16(name##_words[(i >> 1) + 1]); \
        return mix(vec4(0.0), values, lessThan(ivec4(0, 1, 2, 3), ivec4(count))); \
    }
#define REAL_OUTPUT(name, place) \
    TENSOR(READ_WRITE, name, place) \
    void name##_store(int i, int count, vec4 values) { \
        uvec4 halves = to_halves(values); \
        int word = i >> 1; \
        if (count == 1) halves.y = name##_words[word] >> 16; \
        if (count == 3) halves.w = name##_words[word + 1] >> 16; \
        if (count > 0) name##_words[word] = halves.x | halves.y << 16; \
        if (count > 2) name##_words[word + 1] = halves.z | halves.w << 16; \
    }
#else
#define REAL_INPUT(name, place) \
    TENSOR(readonly, name, place) \
    float name##_get(int i) { return uintBitsToFloat(name##_words[i]); } \
    vec4 name##_load(int i, int count) { \
        if (count >= 4 && (i & 3) == 0) return uintBitsToFloat(name##_quads[i >> 2]); \
        vec4 values = vec4(0.0); \
        if (count > 0) values.x = name##_get(i); \
        if (count > 1) values.y = name##_get(i + 1); \
        if (count > 2) values.z = name##_get(i + 2); \
        if (count > 3) values.w = name##_get(i + 3); \
        return values; \
    }
#define REAL_OUTPUT(name, place) \
    TENSOR(writeonly, name, place) \
    void name##_store(int i, int count, vec4 values) { \
        uvec4 bits = floatBitsToUint(values); \
        if (count >= 4 && (i & 3) == 0) { name##_quads[i >> 2] = bits; return; } \
        if (count > 0) name##_words[i] = bits.x; \
        if (count > 1) name##_words[i + 1] = bits.y; \
        if (count > 2) name##_words[i + 2] = bits.z; \
        if (count > 3) name##_words[i + 3] = bits.w; \
    }
#endif
// clang-format on
