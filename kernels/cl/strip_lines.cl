// Loads the lines of a strip, where rows may start at any byte. strips.gpu explains strips.

#define LINES (STRIP + 2 * RADIUS)

// These two load a line from the strip's first pixel, with `ahead` pixels left in the row. What
// lies outside the row is 0. The first is for rows of whole words.
uint3 line_of_words(global const uchar *first, bool is_leftmost, int ahead) {
    global const uint *words = (global const uint *)first;
    return uint3(is_leftmost ? 0 : words[-1], words[0], ahead > 4 ? words[1] : 0);
}

uint3 line_of_bytes(global const uchar *first, bool is_leftmost, int ahead) {
    uint words[3] = {0};
    unrolled_for (int i = -RADIUS; i < 4 + RADIUS; i++) {
        const uint pixel = (i < 0 ? !is_leftmost : i < ahead) ? first[i] : 0;
        words[(i + 4) / 4] |= pixel << (i & 3) * 8;
    }
    return uint3(words[0], words[1], words[2]);
}

// For a line that lies so far within its row that the whole words round it do too.
#define INNER_MARGIN 8

uint3 line_of_shifted_words(global const uchar *first) {
    const int lag = (size_t)first & 3;
    global const uint *words = (global const uint *)(first - lag);
    const uint4 near = uint4(words[-1], words[0], words[1], words[2]);
    return uint3(as_ulong(near.xy) >> 8 * lag, as_ulong(near.yz) >> 8 * lag,
                 as_ulong(near.zw) >> 8 * lag);
}

// Fills a line from the end of its row on.
uint2 with_right_border(uint2 words, int ahead) {
    const ulong pixels = as_ulong(words);
    const uint outside = border < 0 ? pixels >> 8 * (ahead - 1) & 0xFF : border;
    return as_uint2(pixels | as_ulong(uint2(outside * 0x01010101U)) << 8 * ahead);
}

// From RADIUS rows above `at`. Only RADIUS columns on either side are sure. Nothing looks at the
// lines until all their loads are in flight. Then the border is put in.
void load_lines(inout uint3 lines[LINES], int4 at) {
    global const uchar *plane = src + AT(src, int4(0, 0, at.zw));
    const int stride = src_layout.y;
    const int top = at.y - RADIUS;
    const int ahead = shape.x - at.x;
    const bool has_words = is_aligned(plane, 4) && ((stride | shape.x) & 3) == 0;
    const bool is_inner = top >= 0 && top + LINES <= height;
    global const uchar *first = plane + (top * stride + at.x);
    if (has_words && is_inner)
        unrolled_for (int j = 0; j < LINES; j++, first += stride)
            lines[j] = line_of_words(first, at.x == 0, ahead);
    else if (has_words)
        unrolled_for (int j = 0; j < LINES; j++)
            lines[j] = line_of_words(plane + (clamp(top + j, 0, height - 1) * stride + at.x),
                                     at.x == 0, ahead);
    else if (is_inner && at.x >= INNER_MARGIN && ahead >= 4 + INNER_MARGIN)
        unrolled_for (int j = 0; j < LINES; j++, first += stride)
            lines[j] = line_of_shifted_words(first);
    else
        unrolled_for (int j = 0; j < LINES; j++)
            lines[j] = line_of_bytes(plane + (clamp(top + j, 0, height - 1) * stride + at.x),
                                     at.x == 0, ahead);
    if (at.x == 0)
        unrolled_for (int j = 0; j < LINES; j++)
            lines[j].x = (border < 0 ? lines[j].y & 0xFF : uint(border)) * 0x01010101U;
    if (ahead < 4 + RADIUS)
        unrolled_for (int j = 0; j < LINES; j++)
            lines[j].yz = with_right_border(lines[j].yz, ahead);
    if (border >= 0 && !is_inner)
        unrolled_for (int j = 0; j < LINES; j++)
            if (top + j < 0 || top + j >= height)
                lines[j] = uint3(uint(border) * 0x01010101U);
}

// For values from 0 to 255.
#define pack_levels pack_u8s
