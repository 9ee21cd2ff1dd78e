// A slope is a magnitude, above the step from a place in the tile to the next in its direction.
#define STEP_BITS 7

// The marks of hysteresis.cl.
#define FAINT 1
#define EDGE 255

// F32 comes within 1 of the rounded root. The remainder is small, so it survives wrapping round.
int rounded_hypot(uint a, uint b) {
    const uint root = convert_uint_rte(sqrt((float)a * a + (float)b * b));
    const int rest = as_int(a * a + b * b - root * root);
    return root + (rest > (int)root) - (rest < 0 && -rest >= (int)root);
}

// Whether b < a * tan(22.5 degrees), which is (a + b)^2 < 2 * a^2. Where the difference of those
// squares could wrap round, F32 is sure of its sign.
bool is_near_axis(uint a, uint b) {
    const float rough = (float)(a + b) * (a + b) - 2.0F * a * a;
    return RADIUS == 3 && fabs(rough) > 1e9F ? rough < 0
                                             : as_int((a + b) * (a + b) - 2 * a * a) < 0;
}

int slope_of(int dx, int dy, int is_l2) {
    const uint across = abs(dx);
    const uint down = abs(dy);
    const int diagonal = (dx ^ dy) < 0 ? TILE_WIDTH - 1 : TILE_WIDTH + 1;
    const int next = is_near_axis(across, down)   ? 1
                     : is_near_axis(down, across) ? TILE_WIDTH
                                                  : diagonal;
    return (is_l2 ? rounded_hypot(across, down) : (int)(across + down)) << STEP_BITS | next;
}

int mark_of(local const int *slope, int low, int high) {
    const int magnitude = *slope >> STEP_BITS;
    const int next = *slope & ((1 << STEP_BITS) - 1);
    if (magnitude <= low || magnitude <= max(slope[-next], slope[next]) >> STEP_BITS)
        return 0;
    return magnitude > high ? EDGE : FAINT;
}

kernel void mark_ridges(TENSOR(uchar, dst), TENSOR(int, parents), TENSOR(const uchar, src),
                        int4 shape, int border, int is_l2, int rim, int low, int high) {
    local int slopes[TILE_PIXELS];
    for (int place = 4 * get_local_id(0); place < TILE_PIXELS; place += 4 * LOCAL_X) {
        const Gradients quad =
            bordered_quad(src, src_layout, in_image(place), shape, border, (int2)(border, 0));
        vstore4((int4)(slope_of(quad.dx.x, quad.dy.x, is_l2), slope_of(quad.dx.y, quad.dy.y, is_l2),
                       slope_of(quad.dx.z, quad.dy.z, is_l2),
                       slope_of(quad.dx.w, quad.dy.w, is_l2)),
                0, slopes + place);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int place = 4 * get_local_id(0); place < TILE_PIXELS; place += 4 * LOCAL_X) {
        const int2 at = in_image(place);
        if (!is_inner(place) || !is_within(at, shape, 0))
            continue;
        const int pixel = at.y * shape.x + at.x;
        int marks[4];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const bool counts = is_within(at + (int2)(i, 0), shape, rim);
            marks[i] = counts ? mark_of(slopes + place + i, low, high) : 0;
            if (marks[i] == FAINT)
                parents[pixel + i] = pixel + i;
        }
        store_u8s(AT(dst, (int4)(at, 0, 0)), shape.x - at.x, vload4(0, marks));
    }
}
