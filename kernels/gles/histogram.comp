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

void main() {
    int id = int(gl_LocalInvocationID.x);
    for (int level = id; level < 256; level += LOCAL_X) {
        uint count = 0u;
        for (int i = 0; i < groups; i++)
            count += partials_words[AT(partials, ivec4(level, i, 0, 0))];
        counts[level] = count;
    }
    barrier();
    for (int i = id; i < RESULTS; i += LOCAL_X)
        dst_words[AT(dst, ivec4(i, 0, 0, 0))] = result(i);
}
