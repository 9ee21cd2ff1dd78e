// Lists the corners of a tile of strengths, after list.cl and tiles.cl.

float greatest_of_four(local const float *middle, float other) {
    return fmax(fmax(middle[-1], middle[0]), fmax(middle[1], other));
}

bool is_peak(local const float *strength) {
    return *strength >= greatest_of_four(strength - TILE_WIDTH, strength[-1]) &&
           *strength > greatest_of_four(strength + TILE_WIDTH, strength[1]);
}

// The whole group must call it, once it has written the strengths.
void list_corners(LIST(float, corners), local int *tally, local const float *strengths, int4 shape,
                  int rim, float threshold, bool suppress) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int id = get_local_id(0);
    uint found = 0;
    for (int turn = 0; turn < TILE_PIXELS / LOCAL_X; turn++) {
        const int place = turn * LOCAL_X + id;
        if (is_inner(place) && strengths[place] > threshold &&
            is_within(in_image(place), shape, rim) && (!suppress || is_peak(strengths + place)))
            found |= 1U << turn;
    }
    int row = LIST_CLAIM(corners, tally, popcount(found));
    for (; found != 0 && row < corners_capacity; row++) {
        const int turn = 31 - clz(found);
        const int place = turn * LOCAL_X + id;
        vstore3((float3)(convert_float2(in_image(place)), strengths[place]), 0,
                LIST_ROW(corners, row));
        found ^= 1U << turn;
    }
}
