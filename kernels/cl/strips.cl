// For launches by gpu_filter_strips(). A work-item filters a strip of four columns and STRIP rows,
// so that each line is loaded and unpacked once for the several rows that it reaches.

#define LINES (STRIP + 2 * RADIUS)
#define STRIP_PARAMS TENSOR(const uchar, src), int border, int height

typedef struct {
    int4 at;
    int count, rows;    // of the columns and the rows that are in the image
    uint3 lines[LINES]; // from RADIUS rows above; only RADIUS columns on either side are sure
} Strip;

// These two load a line from the strip's first pixel, with `ahead` pixels left in the row. What
// lies outside the row is 0. The first is for rows of whole words.
uint3 line_of_words(global const uchar *first, bool is_leftmost, int ahead) {
    global const uint *words = (global const uint *)first;
    return (uint3)(is_leftmost ? 0 : words[-1], words[0], ahead > 4 ? words[1] : 0);
}

uint3 line_of_bytes(global const uchar *first, bool is_leftmost, int ahead) {
    uint words[3] = {0};
#pragma unroll
    for (int i = -RADIUS; i < 4 + RADIUS; i++) {
        const uint pixel = (i < 0 ? !is_leftmost : i < ahead) ? first[i] : 0;
        words[(i + 4) / 4] |= pixel << (i & 3) * 8;
    }
    return (uint3)(words[0], words[1], words[2]);
}

// Fills a line from the end of its row on.
uint2 with_right_border(uint2 words, int ahead, int border) {
    const ulong pixels = as_ulong(words);
    const uint outside = border < 0 ? pixels >> 8 * (ahead - 1) & 0xFF : border;
    return as_uint2(pixels | as_ulong((uint2)(outside * 0x01010101U)) << 8 * ahead);
}

// Nothing looks at the lines until all their loads are in flight. Then the border is put in.
void load_lines(uint3 *lines, global const uchar *plane, int stride, int2 at, int2 size,
                int border) {
    const int ahead = size.x - at.x;
    if (is_aligned(plane, 4) && ((stride | size.x) & 3) == 0) {
#pragma unroll
        for (int j = 0; j < LINES; j++)
            lines[j] = line_of_words(plane + (clamp(at.y + j, 0, size.y - 1) * stride + at.x),
                                     at.x == 0, ahead);
    } else {
#pragma unroll
        for (int j = 0; j < LINES; j++)
            lines[j] = line_of_bytes(plane + (clamp(at.y + j, 0, size.y - 1) * stride + at.x),
                                     at.x == 0, ahead);
    }
    if (at.x == 0)
#pragma unroll
        for (int j = 0; j < LINES; j++)
            lines[j].x = (border < 0 ? lines[j].y & 0xFF : (uint)border) * 0x01010101U;
    if (ahead < 4 + RADIUS)
#pragma unroll
        for (int j = 0; j < LINES; j++)
            lines[j].yz = with_right_border(lines[j].yz, ahead, border);
    if (border >= 0 && (at.y < 0 || at.y + LINES > size.y))
#pragma unroll
        for (int j = 0; j < LINES; j++)
            if (at.y + j < 0 || at.y + j >= size.y)
                lines[j] = (uint3)((uint)border * 0x01010101U);
}

// Is false for a work-item beyond the image.
#define LOAD_STRIP(strip) load_strip(strip, src, src_layout, border, height, strips)

bool load_strip(Strip *strip, STRIP_PARAMS, int4 strips) {
    const Item item = row_item(strips);
    if (item.count <= 0)
        return false;
    strip->at = item.at * (int4)(1, STRIP, 1, 1);
    strip->count = item.count;
    strip->rows = height - strip->at.y;
    load_lines(strip->lines, AT(src, (int4)(0, 0, item.at.zw)), src_layout.y,
               strip->at.xy - (int2)(0, RADIUS), (int2)(strips.x, height), border);
    return true;
}

// The pixels that lie `right` columns from the strip's first and third, in the halves of a word.
// Sums of such words are sums of both halves.
uint line_pair(uint3 line, int right) {
    const uint2 words = right < 0 ? line.xy : line.yz;
    const int shift = (right & 3) * 8;
    return (shift < 16 ? words.x >> shift : words.x >> shift | words.y << (32 - shift)) &
           0x00FF00FFU;
}

// The same for the even columns, and for the odd ones.
uint2 line_pairs(uint3 line, int right) {
    return (uint2)(line_pair(line, right), line_pair(line, right + 1));
}

// Whether each row of the strip is one aligned vector of elements of this size.
bool is_plain_strip(const Strip *strip, global const void *first, int stride, int size) {
    return strip->count == 4 && strip->rows >= STRIP && is_aligned(first, 4 * size) &&
           (stride & 3) == 0;
}

// These take the results of each row, packed as in memory.
void store_strip_u8s(TENSOR(uchar, dst), const Strip *strip, const uint *results) {
    global uchar *to = AT(dst, strip->at);
    if (is_plain_strip(strip, to, dst_layout.y, sizeof *to)) {
#pragma unroll
        for (int j = 0; j < STRIP; j++)
            *(global uint *)(to + (long)j * dst_layout.y) = results[j];
        return;
    }
#pragma unroll
    for (int j = 0; j < STRIP; j++)
        if (j < strip->rows)
            store_u8s(to + j * dst_layout.y, strip->count, convert_int4(as_uchar4(results[j])));
}

void store_strip_s16s(TENSOR(short, dst), const Strip *strip, const uint2 *results) {
    global short *to = AT(dst, strip->at);
    if (is_plain_strip(strip, to, dst_layout.y, sizeof *to)) {
#pragma unroll
        for (int j = 0; j < STRIP; j++)
            *(global uint2 *)(to + (long)j * dst_layout.y) = results[j];
        return;
    }
#pragma unroll
    for (int j = 0; j < STRIP; j++)
        if (j < strip->rows)
            store_s16s(to + j * dst_layout.y, strip->count, convert_int4(as_short4(results[j])));
}

uint pack_levels(int4 levels) {
    return as_uint(convert_uchar4(levels));
}
