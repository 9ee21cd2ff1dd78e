// One group adds up the rows that count_levels wrote, and makes something of the counts.
TENSOR(writeonly, dst, 0)
TENSOR(readonly, partials, 1)
layout(location = 2) uniform int groups;

shared uint counts[256];

#if defined(ENTRY_fill_bins)
layout(location = 3) uniform ivec4 setting; // Bins, Offset and Range
#define RESULTS setting.x

uint result(int bin) {
    ivec2 ends = setting.y + (ivec2(bin, bin + 1) * setting.z + setting.x - 1) / setting.x;
    uint count = 0u;
    for (int level = ends.x; level < min(ends.y, 256); level++)
        count += counts[level];
    return count;
}
#else
layout(location = 3) uniform int pixels;
#define RESULTS 256

uint result(int level) {
    uint cdf = 0u;
    uint first = 0u;
    for (int i = 0; i <= level; i++) {
        cdf += counts[i];
        first = first > 0u ? first : cdf;
    }
    uint brighter = uint(pixels) - first;
    return brighter > 0u ? uint(255.0 * float(cdf - first) / float(brighter) + 0.5) : uint(level);
}
#endif

// A work-item takes four levels of every so many rows, with several loads in flight.
uvec4 own_counts(int id) {
    const int LOADS = 8;
    uvec4 own = uvec4(0);
    int i = id;
    for (; i + (LOADS - 1) * LOCAL_X < groups * 64; i += LOADS * LOCAL_X)
        for (int k = 0; k < LOADS; k++)
            own += partials_quads[i + k * LOCAL_X];
    for (; i < groups * 64; i += LOCAL_X)
        own += partials_quads[i];
    return own;
}

void main() {
    int id = int(gl_LocalInvocationID.x);
    for (int level = id; level < 256; level += LOCAL_X)
        counts[level] = 0u;
    barrier();
    uvec4 own = own_counts(id);
    for (int i = 0; i < 4; i++)
        atomicAdd(counts[id % 64 * 4 + i], own[i]);
    barrier();
    for (int i = id; i < RESULTS; i += LOCAL_X)
        dst_words[AT(dst, ivec4(i, 0, 0, 0))] = result(i);
}
