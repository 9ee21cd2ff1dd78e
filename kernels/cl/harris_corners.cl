// The gradients cover the tile, and the REACH rows above and below it. A work-item then scores a
// stretch of one column, whose pixels share the sums along the rows.
#define REACH (BLOCK / 2)
#define GRADIENTS (TILE_WIDTH * (TILE_HEIGHT + 2 * REACH))
#define STRETCH (TILE_PIXELS / LOCAL_X)

// Of dx^2, dy^2 and dx * dy.
float3 sum_along(local const float *dx, local const float *dy) {
    float3 sums = 0;
#pragma unroll
    for (int i = -REACH; i <= REACH; i++)
        sums += (float3)(dx[i] * dx[i], dy[i] * dy[i], dx[i] * dy[i]);
    return sums;
}

// Outside the image strengths are 0, which is below any candidate's.
void score_stretch(local float *strengths, local const float *dx, local const float *dy, int top,
                   int4 shape, float sensitivity, float factor) {
    float3 rows[STRETCH + 2 * REACH];
#pragma unroll
    for (int j = 0; j < STRETCH + 2 * REACH; j++)
        rows[j] = sum_along(dx + top + j * TILE_WIDTH, dy + top + j * TILE_WIDTH);
#pragma unroll
    for (int j = 0; j < STRETCH; j++) {
        float3 sums = rows[j];
#pragma unroll
        for (int k = 1; k < BLOCK; k++)
            sums += rows[j + k];
        const float trace = sums.x + sums.y;
        const float strength = sums.x * sums.y - sums.z * sums.z - sensitivity * trace * trace;
        const int place = top + j * TILE_WIDTH;
        strengths[place] = is_within(in_image(place), shape, 0) ? strength * factor : 0;
    }
}

kernel void harris_corners(LIST(float, corners), TENSOR(const uchar, src), int4 shape, int border,
                           int rim, float sensitivity, float factor, float threshold) {
    local float dx[GRADIENTS];
    local float dy[GRADIENTS];
    local float strengths[TILE_PIXELS];
    local int tally;
    for (int place = 4 * get_local_id(0); place < GRADIENTS; place += 4 * LOCAL_X) {
        const int2 at = in_image(place) - (int2)(0, REACH);
        const Gradients quad = bordered_quad(src, src_layout, at, shape, border, (int2)border);
        vstore4(convert_float4(quad.dx), 0, dx + place);
        vstore4(convert_float4(quad.dy), 0, dy + place);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const int2 own = in_tile(get_local_id(0));
    if (own.x >= REACH && own.x < TILE_WIDTH - REACH)
        score_stretch(strengths, dx, dy, own.y * STRETCH * TILE_WIDTH + own.x, shape, sensitivity,
                      factor);
    list_corners(LIST_ARGS(corners), &tally, strengths, shape, rim, threshold, true);
}
