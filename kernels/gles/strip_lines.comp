// Loads the lines of a strip, where rows start on words. strips.gpu explains strips.

#define LINES (STRIP + 2 * RADIUS)

// From RADIUS rows above `at`. No test lies between the loads, so all are in flight at once. The
// border is put in after them.
void load_lines(out uvec3 lines[LINES], ivec4 at) {
    int top = at.y - RADIUS;
    ivec3 columns = clamp(at.x + ivec3(-4, 0, 4), 0, shape.x - 1);
    ivec3 words = (AT(src, ivec4(0, 0, at.zw)) + columns) >> 2;
    unrolled_for (int j = 0; j < LINES; j++) {
        ivec3 from = words + clamp(top + j, 0, height - 1) * (src_layout.y >> 2);
        lines[j] = uvec3(src_words[from.x], src_words[from.y], src_words[from.z]);
    }
    if (at.x == 0 || at.x + 8 > shape.x)
        unrolled_for (int j = 0; j < LINES; j++)
            lines[j] = bordered_line(lines[j], at.x, shape.x, border);
    if (border >= 0 && (top < 0 || top + LINES > height))
        unrolled_for (int j = 0; j < LINES; j++)
            if (top + j < 0 || top + j >= height)
                lines[j] = uvec3(uint(border) * 0x01010101u);
}

// For values from 0 to 255, which need no masks.
uint pack_levels(ivec4 levels) {
    return uint(levels.x + 256 * (levels.y + 256 * (levels.z + 256 * levels.w)));
}
