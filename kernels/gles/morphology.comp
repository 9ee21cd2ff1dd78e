U8_STRIP_OUTPUT(dst, 3)

#if DILATE
#define extreme max
#else
#define extreme min
#endif

// Neighbouring windows have two columns in common.
ivec4 line_extremes(uvec3 line) {
    ivec4 left = line_pixels(line, -1);
    ivec4 right = line_pixels(line, 1);
    return extreme(extreme(left.yw, right.xz).xxyy, ivec4(left.x, right.y, left.z, right.w));
}

void main() {
    if (!find_strip())
        return;
    load_lines();
    ivec4 across[LINES];
    for (int j = 0; j < LINES; j++)
        across[j] = line_extremes(lines[j]);
    uint results[STRIP];
    for (int j = 0; j < STRIP; j += 2) {
        ivec4 middle = extreme(across[j + 1], across[j + 2]);
        results[j] = pack_levels(extreme(middle, across[j]));
        results[j + 1] = pack_levels(extreme(middle, across[j + 3]));
    }
    dst_store_strip(results);
}
