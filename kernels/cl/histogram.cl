// One group adds up the rows that count_levels() wrote, and makes something of the counts.

// A work-item takes four levels of every so many rows.
void gather_counts(local uint *counts, global const uint *partials, int groups) {
    const int id = get_local_id(0);
    for (int level = id; level < 256; level += LOCAL_X)
        counts[level] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint4 own = 0;
#pragma unroll 16
    for (int i = id; i < groups * 64; i += LOCAL_X)
        own += ((global const uint4 *)partials)[i];
    const uint each[4] = {own.x, own.y, own.z, own.w};
    for (int i = 0; i < 4; i++)
        atomic_add(counts + id % 64 * 4 + i, each[i]);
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
