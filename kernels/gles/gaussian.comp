U8_STRIP_OUTPUT(dst, 3)

#if RADIUS == 1
const uint WEIGHTS[] = uint[](1u, 2u, 1u);
#else
const uint WEIGHTS[] = uint[](1u, 4u, 6u, 4u, 1u);
#endif

// No sum passes 16 bits, so a word holds two: of the even columns, or of the odd ones.
void main() {
    if (!find_strip())
        return;
    load_lines();
    uvec2 across[LINES];
    for (int j = 0; j < LINES; j++) {
        across[j] = uvec2(0);
        for (int i = 0; i <= 2 * RADIUS; i++)
            across[j] += WEIGHTS[i] * line_pairs(lines[j], i - RADIUS);
    }
    uint results[STRIP];
    for (int j = 0; j < STRIP; j++) {
        uvec2 sums = uvec2(0);
        for (int i = 0; i <= 2 * RADIUS; i++)
            sums += WEIGHTS[i] * across[j + i];
        results[j] =
            (sums.x >> 4 * RADIUS & 0x00FF00FFu) | (sums.y << 8 - 4 * RADIUS & 0xFF00FF00u);
    }
    dst_store_strip(results);
}
