// The cells of the HOG operators. A column of a group shares the rows of one cell. Each work-item
// has a histogram of its own, since there are no atomics on floats.
TENSOR(writeonly, cells, 0)
U8_IMAGE(src, 1)
layout(location = 2) uniform ivec4 shape;
layout(location = 3) uniform int border;
layout(location = 4) uniform ivec4 cell; // its size each way, Bins, and whether angles are signed

shared float votes[MAX_BINS][LOCAL_X * LOCAL_Y];

// The votes of four pixels, of which only those that are `inside` count.
void vote(ivec4 dx, ivec4 dy, bvec4 inside) {
    int bins = cell.z;
    vec4 size = sqrt(vec4((dx * dx + dy * dy) * ivec4(inside)));
    vec4 place = gradient_turns(dx, dy, cell.w) * float(cell.w != 0 ? bins : 2 * bins) + 0.5;
    ivec4 whole = ivec4(place);
    vec4 spill = size * (place - vec4(whole));
    for (int i = 0; i < 4; i++) {
        int first = whole[i] < bins ? whole[i] : 0;
        votes[first][gl_LocalInvocationIndex] += size[i] - spill[i];
        votes[first + 1 < bins ? first + 1 : 0][gl_LocalInvocationIndex] += spill[i];
    }
}

void main() {
    ivec2 id = ivec2(gl_LocalInvocationID.xy);
    ivec2 place = ivec2(gl_GlobalInvocationID.x, gl_WorkGroupID.y);
    ivec2 first = place * cell.xy;
    ivec2 end = first + cell.xy;
    bool exists = end.x <= shape.x;
    for (int bin = 0; bin < cell.z; bin++)
        votes[bin][gl_LocalInvocationIndex] = 0.0;
    for (int y = first.y + id.y; y < end.y && exists; y += LOCAL_Y) {
        for (int x = first.x & ~3; x < end.x; x += 4) {
            ivec4 at = ivec4(x, y, 0, 0);
            uvec4 columns = uvec4(x - first.x + ivec4(0, 1, 2, 3)); // those before wrap round
            uvec3 line = src_line(at, 0, shape, border);
            vote(line_pixels(line, 1) - line_pixels(line, -1),
                 line_pixels(src_line(at, 1, shape, border), 0) -
                     line_pixels(src_line(at, -1, shape, border), 0),
                 lessThan(columns, uvec4(cell.x)));
        }
    }
    barrier();
    for (int bin = id.y; bin < cell.z && exists; bin += LOCAL_Y) {
        float sum = 0.0;
        for (int i = 0; i < LOCAL_Y; i++)
            sum += votes[bin][i * LOCAL_X + id.x];
        cells_words[AT(cells, ivec4(place.x, bin, place.y, 0))] = floatBitsToUint(sum);
    }
}
