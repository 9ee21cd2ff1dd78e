// Reductions over a whole tensor of F32 or U8, after pieces.comp. kernels/gpu/image/mean_std_dev.c
// explains Totals.
#if F32
#define Totals vec4
#define to_words floatBitsToUint
#define from_words uintBitsToFloat
#else
#define Totals uvec4
#define to_words uvec4
#define from_words uvec4
#endif

TENSOR(READ_WRITE, partials, 0)

#if !defined(ENTRY_mean_std_dev)
PIECE_INPUT(src, 1)
layout(location = 2) uniform ivec4 shape;
#endif

#if defined(ENTRY_count_levels)
shared uint counts[256];

void main() {
    int id = int(gl_LocalInvocationID.x);
    for (int level = id; level < 256; level += LOCAL_X)
        counts[level] = 0u;
    barrier();
    int items = int(gl_NumWorkGroups.x) * LOCAL_X;
    for (int i = int(gl_GlobalInvocationID.x); i < count_pieces(shape); i += items) {
        Item item = find_piece(i, shape);
        uvec4 words = src_piece(item);
        for (int k = 0; k < PIECE; k++)
            if (k < item.count)
                atomicAdd(counts[bitfieldExtract(words[k >> 2], 8 * (k & 3), 8)], 1u);
    }
    barrier();
    for (int level = id; level < 256; level += LOCAL_X)
        partials_words[AT(partials, ivec4(level, gl_WorkGroupID.x, 0, 0))] = counts[level];
}
#else
shared Totals shares[LOCAL_X];

// Leaves the sum of the group's totals in shares[0], for work-item 0.
void add_up(Totals own) {
    int id = int(gl_LocalInvocationID.x);
    shares[id] = own;
    for (int apart = LOCAL_X / 2; apart > 0; apart /= 2) {
        barrier();
        if (id < apart)
            shares[id] += shares[id + apart];
    }
}
#endif

#if defined(ENTRY_total_pieces)
void main() {
    Totals sums = Totals(0);
    Totals squares = Totals(0);
    int items = int(gl_NumWorkGroups.x) * LOCAL_X;
    for (int i = int(gl_GlobalInvocationID.x); i < count_pieces(shape); i += items) {
        uvec4 words = src_piece(find_piece(i, shape));
        for (int k = 0; k < PER_WORD; k++) {
            Totals values = from_words(bitfieldExtract(words, 8 * k, 32 / PER_WORD));
            sums += values;
            squares += values * values;
        }
    }
    Totals own = Totals(sums.x + sums.y + sums.z + sums.w, 0,
                        squares.x + squares.y + squares.z + squares.w, 0);
#if !F32
    own = uvec4(own.x & 0x3FFFu, own.x >> 14, own.z & 0x3FFFu, own.z >> 14);
#endif
    add_up(own);
    if (gl_LocalInvocationID.x == 0u)
        partials_quads[gl_WorkGroupID.x] = to_words(shares[0]);
}
#elif defined(ENTRY_mean_std_dev)
REAL_OUTPUT(mean, 1)
REAL_OUTPUT(stddev, 2)
layout(location = 3) uniform int groups;
layout(location = 4) uniform float count;

void main() {
    Totals own = Totals(0);
    for (int i = int(gl_LocalInvocationID.x); i < groups; i += LOCAL_X)
        own += from_words(partials_quads[i]);
    add_up(own);
    if (gl_LocalInvocationID.x == 0u) {
        vec4 parts = vec4(shares[0]);
        vec2 means = (parts.xz + parts.yw * 16384.0) / count;
        // Fused, the subtraction would give a lone element the rounding error of its square.
        float variance = count > 1.0 ? means.y - means.x * means.x : 0.0;
        mean_store(AT(mean, ivec4(0)), 1, means.xxxx);
        stddev_store(AT(stddev, ivec4(0)), 1, vec4(variance < 0.0 ? 0.0 : sqrt(variance)));
    }
}
#endif
