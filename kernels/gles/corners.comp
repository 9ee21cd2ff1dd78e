// Lists the corners of a tile of strengths, after list.comp and tiles.comp. The list is the
// launch's first argument.
LIST(float, corners, 0, 1, 2)

shared float strengths[TILE_PIXELS];

float greatest_of_four(int middle, int other) {
    return max(max(strengths[middle - 1], strengths[middle]),
               max(strengths[middle + 1], strengths[other]));
}

bool is_peak(int place) {
    return strengths[place] >= greatest_of_four(place - TILE_WIDTH, place - 1) &&
           strengths[place] > greatest_of_four(place + TILE_WIDTH, place + 1);
}

// The whole group must call it, once it has written the strengths.
void list_corners(ivec4 shape, int rim, float threshold, bool suppress) {
    barrier();
    int id = int(gl_LocalInvocationIndex);
    int found = 0;
    for (int turn = 0; turn < TILE_PIXELS / LOCAL_X; turn++)
        found |= int(strengths[turn * LOCAL_X + id] > threshold) << turn;
    for (int rest = found; rest != 0; rest &= rest - 1) {
        int place = findLSB(rest) * LOCAL_X + id;
        if (!is_inner(place) || !is_within(in_image(place), shape, rim) ||
            (suppress && !is_peak(place)))
            found ^= rest & -rest;
    }
    for (int row = corners_claim(bitCount(found)); found != 0; found &= found - 1, row++) {
        int place = findLSB(found) * LOCAL_X + id;
        corners_set(row, 0, float(in_image(place).x));
        corners_set(row, 1, float(in_image(place).y));
        corners_set(row, 2, strengths[place]);
    }
}
