ARRAY(writeonly, vec4, sums, 2)
REAL_INPUT(weights, 10)
layout(location = 11) uniform ivec4 grid;

// A work-item sums one row of a window for a quad of outputs. The first row's also takes the bias.
void main() {
    ivec4 at = grid_point(grid) * ivec4(4, 1, 1, 1); // a point of the sums
    if (at.w >= grid.w)
        return;
    ivec2 place = ivec2(at.y, at.z % dst_shape.y);
    int row_depth = TAPS.x * INPUTS;
    int pitch = weights_layout.z;
    int from = AT(weights, ivec4(at.x, place.y * dst_shape.x + place.x, 0, 0));
    vec4 total = at.w == 0 ? weights_load_aligned(from + TAPS.y * row_depth * pitch) : vec4(0.0);
    for (int i = 0; i < TAPS.x; i++) {
        ivec2 pixel = place * STRIDE - PAD + ivec2(i, at.w) * DILATION;
        int tap = from + (at.w * row_depth + i * INPUTS) * pitch;
        for (int c = 0; c < INPUTS && has_pixel(pixel); c += 4) {
            vec4 quad = load_quad(ivec4(pixel, c, at.z / dst_shape.y), INPUTS - c);
            // Past the last channel the quad holds zeros, so any weights will do.
            for (int k = 0; k < 4; k++)
                total += quad[k] * weights_load_aligned(tap + min(c + k, INPUTS - 1) * pitch);
        }
    }
    sums_array[AT(sums, at) >> 2] = total;
}
