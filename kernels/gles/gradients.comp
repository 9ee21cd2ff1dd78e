// Smooths by (SIDE CENTRE SIDE), with a 1 at either end if RADIUS is 2. No gradient passes 16 bits,
// so a word holds two: of the even columns, or of the odd ones.
S16_STRIP_OUTPUT(dx, 3)
S16_STRIP_OUTPUT(dy, 4)

#if RADIUS == 1
const int SMOOTHING[] = int[](SIDE, CENTRE, SIDE);
const int DERIVATIVE[] = int[](-1, 0, 1);
#else
const int SMOOTHING[] = int[](1, SIDE, CENTRE, SIDE, 1);
const int DERIVATIVE[] = int[](-1, -2, 0, 2, 1);
#endif

// A negative low half has borrowed from the high one. Raising it pays that back.
uvec2 in_order(uvec2 pairs) {
    uvec2 high = pairs + 0x8000u;
    return uvec2((pairs.x & 0xFFFFu) | pairs.y << 16, high.x >> 16 | (high.y & 0xFFFF0000u));
}

void main() {
    if (!find_strip())
        return;
    load_lines();
    uvec2 sums[LINES], slopes[LINES];
    for (int j = 0; j < LINES; j++) {
        sums[j] = slopes[j] = uvec2(0);
        for (int i = 0; i <= 2 * RADIUS; i++) {
            uvec2 pairs = line_pairs(lines[j], i - RADIUS);
            sums[j] += uint(SMOOTHING[i]) * pairs;
            slopes[j] += uint(DERIVATIVE[i]) * pairs;
        }
    }
    uvec2 across[STRIP], down[STRIP];
    for (int j = 0; j < STRIP; j++) {
        across[j] = down[j] = uvec2(0);
        for (int i = 0; i <= 2 * RADIUS; i++) {
            across[j] += uint(SMOOTHING[i]) * slopes[j + i];
            down[j] += uint(DERIVATIVE[i]) * sums[j + i];
        }
        across[j] = in_order(across[j]);
        down[j] = in_order(down[j]);
    }
    dx_store_strip(across);
    dy_store_strip(down);
}
