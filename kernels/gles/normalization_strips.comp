// A work-item takes a word from each of STRIP rows. Windows reach ACROSS columns and DOWN rows to
// either side. Places outside are clamped and then ignored, so that no load waits on a test.
REAL_OUTPUT(dst, 0)
REAL_INPUT(src, 1)
layout(location = 2) uniform ivec4 strips;
layout(location = 3) uniform int height;
layout(location = 4) uniform vec4 constants; // the factor of the squares, Kappa and the exponent

const int PER_WORD = F16 == 1 ? 2 : 1;
const int LINES = STRIP + 2 * DOWN;

void main() {
    Item item = packed_item(strips, PER_WORD);
    if (item.count <= 0)
        return;
    int top = item.at.y * STRIP;
    int plane = AT(src, ivec4(0, 0, item.at.zw));
    vec4 centres[LINES], squares[LINES];
    for (int j = 0; j < LINES; j++) {
        int y = clamp(top + j - DOWN, 0, height - 1);
        centres[j] = squares[j] = vec4(0.0);
        for (int k = 0; k < PER_WORD; k++)
            for (int i = -ACROSS; i <= ACROSS; i++) {
                int column = clamp(item.at.x + k + i, 0, strips.x - 1);
                float value = src_get(plane + y * src_layout.y + column);
                bool is_inside = ivec2(column, y) == ivec2(item.at.x + k + i, top + j - DOWN);
                squares[j][k] += mix(0.0, value * value, is_inside);
                if (i == 0)
                    centres[j][k] = value;
            }
    }
    for (int j = 0; j < STRIP; j++) {
        vec4 sums = squares[j];
        for (int i = 1; i <= 2 * DOWN; i++)
            sums += squares[j + i];
        vec4 powers = exp2(log2(sums * constants.x + constants.y) * constants.z);
        if (top + j < height)
            dst_store(AT(dst, ivec4(item.at.x, top + j, item.at.zw)),
                      clamp(item.count, 1, PER_WORD), centres[j + DOWN] * powers);
    }
}
