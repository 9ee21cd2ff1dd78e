// For launches by gpu_filter_strips(). A work-item filters a strip of four columns and STRIP rows,
// so that each line is loaded and unpacked once for the several rows that it reaches.

TENSOR(readonly, src, 0)
layout(location = 1) uniform int border;
layout(location = 2) uniform int height;
layout(location = STRIPS_PLACE) uniform ivec4 strips;

const int LINES = STRIP + 2 * RADIUS;

Item strip;
uvec3 lines[LINES]; // from RADIUS rows above the strip

// No test lies between the loads, so all are in flight at once. The border is put in after them.
void load_lines() {
    int top = strip.at.y - RADIUS;
    ivec3 columns = clamp(strip.at.x + ivec3(-4, 0, 4), 0, strips.x - 1);
    ivec3 words = (AT(src, ivec4(0, 0, strip.at.zw)) + columns) >> 2;
    for (int j = 0; j < LINES; j++) {
        ivec3 from = words + clamp(top + j, 0, height - 1) * (src_layout.y >> 2);
        lines[j] = uvec3(src_words[from.x], src_words[from.y], src_words[from.z]);
    }
    if (strip.at.x == 0 || strip.at.x + 8 > strips.x)
        for (int j = 0; j < LINES; j++)
            lines[j] = bordered_line(lines[j], strip.at.x, strips.x, border);
    if (border >= 0 && (top < 0 || top + LINES > height))
        for (int j = 0; j < LINES; j++)
            if (top + j < 0 || top + j >= height)
                lines[j] = uvec3(uint(border) * 0x01010101u);
}

// Is false for a work-item beyond the image.
bool find_strip() {
    strip = row_item(strips);
    strip.at.y *= STRIP;
    return strip.count > 0;
}

// The pixels that lie `right` columns from the strip's first and third, in the halves of a word.
// Sums of such words are sums of both halves.
uint line_pair(uvec3 line, int right) {
    uvec2 words = right < 0 ? line.xy : line.yz;
    int shift = (right & 3) * 8;
    return (shift < 16 ? words.x >> shift : words.x >> shift | words.y << (-shift & 31)) &
           0x00FF00FFu;
}

// The same for the even columns, and for the odd ones.
uvec2 line_pairs(uvec3 line, int right) {
    return uvec2(line_pair(line, right), line_pair(line, right + 1));
}

// For values from 0 to 255, which need no masks.
uint pack_levels(ivec4 levels) {
    return uint(levels.x + 256 * (levels.y + 256 * (levels.z + 256 * levels.w)));
}

// name_store_strip() takes the results of each row, packed as in memory.
// clang-format off
#define U8_STRIP_OUTPUT(name, place) \
    U8_OUTPUT(name, place) \
    void name##_store_strip(uint results[STRIP]) { \
        int to = element_index(name##_layout, strip.at); \
        if (strip.count == 4 && strip.at.y + STRIP <= height) \
            for (int j = 0; j < STRIP; j++) \
                name##_words[(to >> 2) + j * (name##_layout.y >> 2)] = results[j]; \
        else \
            for (int j = 0; j < STRIP; j++) \
                if (strip.at.y + j < height) \
                    name##_store(to + j * name##_layout.y, strip.count, unpack_u8s(results[j])); \
    }
#define S16_STRIP_OUTPUT(name, place) \
    S16_OUTPUT(name, place) \
    void name##_store_strip(uvec2 results[STRIP]) { \
        int to = element_index(name##_layout, strip.at); \
        if (strip.count == 4 && strip.at.y + STRIP <= height && ((to | name##_layout.y) & 3) == 0) \
            for (int j = 0; j < STRIP; j++) \
                name##_pairs[(to >> 2) + j * (name##_layout.y >> 2)] = results[j]; \
        else \
            for (int j = 0; j < STRIP; j++) \
                if (strip.at.y + j < height) \
                    name##_store_pair(to + j * name##_layout.y, strip.count, results[j]); \
    }
// clang-format on
