// One group adds up the rows that count_levels() wrote, and makes something of the counts.

void gather_counts(local uint *counts, global const uint *partials, int groups) {
    for (int level = get_local_id(0); level < 256; level += LOCAL_X) {
        uint count = 0;
#pragma unroll 8
        for (int i = 0; i < groups; i++)
            count += partials[i * 256 + level];
        counts[level] = count;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// `setting` holds Bins, Offset and Range.
kernel void fill_bins(TENSOR(uint, dst), TENSOR(const uint, partials), int groups, int4 setting) {
    local uint counts[256];
    gather_counts(counts, AT(partials, (int4)0), groups);
    for (int bin = get_local_id(0); bin < setting.x; bin += LOCAL_X) {
        const int2 ends =
            setting.y + ((int2)(bin, bin + 1) * setting.z + setting.x - 1) / setting.x;
        uint count = 0;
        for (int level = ends.x; level < min(ends.y, 256); level++)
            count += counts[level];
        *AT(dst, (int4)(bin, 0, 0, 0)) = count;
    }
}

kernel void spread_levels(TENSOR(uint, dst), TENSOR(const uint, partials), int groups, int pixels) {
    local uint counts[256];
    gather_counts(counts, AT(partials, (int4)0), groups);
    for (int level = get_local_id(0); level < 256; level += LOCAL_X) {
        uint cdf = 0;
        uint first = 0;
        for (int i = 0; i <= level; i++) {
            cdf += counts[i];
            first = first > 0 ? first : cdf;
        }
        const uint brighter = pixels - first;
        *AT(dst, (int4)(level, 0, 0, 0)) =
            brighter > 0 ? (255UL * (cdf - first) + brighter / 2) / brighter : level;
    }
}
