// The cells of the HOG operators. A column of a group shares the rows of one cell. Each work-item
// has a histogram of its own, since there are no atomics on floats.

typedef local float Votes[LOCAL_Y][LOCAL_X];

// The votes of four pixels, of which only those with `inside` set count.
void vote(Votes *votes, int4 dx, int4 dy, int4 inside, int bins, int is_signed) {
    const float4 size = sqrt(convert_float4((dx * dx + dy * dy) & inside));
    const float4 place =
        gradient_turns(dx, dy, is_signed) * (float)(is_signed ? bins : 2 * bins) + 0.5F;
    const int4 whole = convert_int4(place);
    const float4 spill = size * (place - convert_float4(whole));
    int firsts[4];
    float owns[4], spills[4];
    vstore4(whole & (whole < bins), 0, firsts);
    vstore4(size - spill, 0, owns);
    vstore4(spill, 0, spills);
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const int next = firsts[i] + 1 < bins ? firsts[i] + 1 : 0;
        votes[firsts[i]][get_local_id(1)][get_local_id(0)] += owns[i];
        votes[next][get_local_id(1)][get_local_id(0)] += spills[i];
    }
}

// `cell` holds a cell's width and height, Bins, and whether angles are signed.
kernel void fill_cells(TENSOR(float, cells), TENSOR(const uchar, src), int4 shape, int border,
                       int4 cell) {
    local float votes[MAX_BINS][LOCAL_Y][LOCAL_X];
    const int2 id = (int2)(get_local_id(0), get_local_id(1));
    const int2 place = (int2)(get_global_id(0), get_group_id(1));
    const int2 first = place * cell.xy;
    const int2 end = first + cell.xy;
    const bool exists = end.x <= shape.x;
    for (int bin = 0; bin < cell.z; bin++)
        votes[bin][id.y][id.x] = 0;
    for (int y = first.y + id.y; y < end.y && exists; y += LOCAL_Y) {
        for (int x = first.x & ~3; x < end.x; x += 4) {
            const int4 at = (int4)(x, y, 0, 0);
            const int4 columns = x + (int4)(0, 1, 2, 3);
            const uint3 line = LOAD_LINE(src, at, 0, shape, border);
            vote(votes, line_pixels(line, 1) - line_pixels(line, -1),
                 line_pixels(LOAD_LINE(src, at, 1, shape, border), 0) -
                     line_pixels(LOAD_LINE(src, at, -1, shape, border), 0),
                 (columns >= first.x) & (columns < end.x), cell.z, cell.w);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = id.y; bin < cell.z && exists; bin += LOCAL_Y) {
        float sum = 0;
        for (int i = 0; i < LOCAL_Y; i++)
            sum += votes[bin][i][id.x];
        *AT(cells, (int4)(place.x, bin, place.y, 0)) = sum;
    }
}
