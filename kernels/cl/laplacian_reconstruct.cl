// Where a work-item's four pixels lie in a level of this size.
typedef struct {
    int4 columns, row_start;
    int2 size;
} Place;

// kernels/common/enlargement.h explains the seam.
Place coarser(Place place, bool is_wanted) {
    if (!is_wanted)
        return place;
    const int2 seam = place.size >> (place.size & 1);
    place.columns = select(place.columns, place.columns + 1, place.columns >= seam.x) >> 1;
    place.row_start.y = (place.row_start.y + (place.row_start.y >= seam.y)) >> 1;
    place.size = (place.size + 1) >> 1;
    return place;
}

int4 gather(global const short *level, int4 level_layout, Place place) {
    global const short *row = AT(level, place.row_start);
    const int4 x = place.columns;
    return (int4)(row[x.s0], row[x.s1], row[x.s2], row[x.s3]);
}

int4 add_saturated(int4 a, int4 b) {
    return clamp(a + b, (int4)(SHRT_MIN), (int4)(SHRT_MAX));
}

#if IS_IMAGE
typedef uchar Sum;
#else
typedef short Sum;
#endif

// Takes the first `count` levels. `base` has the size of the last of them, or of the one after.
kernel void add_levels(TENSOR(Sum, dst), TENSOR(const short, base), TENSOR(const short, level0),
                       TENSOR(const short, level1), TENSOR(const short, level2),
                       TENSOR(const short, level3), int count, int base_is_coarser, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const Place place0 = {min(item.at.x + (int4)(0, 1, 2, 3), (int4)(shape.x - 1)),
                          (int4)(0, item.at.yzw), shape.xy};
    const Place place1 = coarser(place0, count > 1);
    const Place place2 = coarser(place1, count > 2);
    const Place place3 = coarser(place2, count > 3);
    int4 sum = gather(base, base_layout, coarser(place3, base_is_coarser));
    if (count > 3)
        sum = add_saturated(sum, gather(level3, level3_layout, place3));
    if (count > 2)
        sum = add_saturated(sum, gather(level2, level2_layout, place2));
    if (count > 1)
        sum = add_saturated(sum, gather(level1, level1_layout, place1));
    sum = add_saturated(sum, load_s16s(AT(level0, item.at), item.count));
#if IS_IMAGE
    store_u8s(AT(dst, item.at), item.count, clamp(sum, (int4)(0), (int4)(UCHAR_MAX)));
#else
    store_s16s(AT(dst, item.at), item.count, sum);
#endif
}
