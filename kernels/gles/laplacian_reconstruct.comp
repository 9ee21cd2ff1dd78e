// Where a work-item's four pixels lie in a level of this size.
struct Place {
    ivec4 columns, row_start;
    ivec2 size;
};

// An S16 input that takes one storage block, where S16_INPUT takes two.
// clang-format off
#define GATHERED(name, binding_point) \
    layout(std430, binding = binding_point) readonly buffer name##_block { int name##_words[]; }; \
    layout(location = binding_point) uniform ivec4 name##_layout; \
    ivec4 name##_gather(Place place) { \
        ivec4 i = element_index(name##_layout, place.row_start) + place.columns; \
        ivec4 words = ivec4(name##_words[i.x >> 1], name##_words[i.y >> 1], \
                            name##_words[i.z >> 1], name##_words[i.w >> 1]); \
        return words << 16 * (~i & 1) >> 16; \
    }
// clang-format on

#if IS_IMAGE
U8_OUTPUT(dst, 0)
#else
S16_OUTPUT(dst, 0)
#endif
GATHERED(base, 1)
S16_INPUT(level0, 2)
GATHERED(level1, 3)
GATHERED(level2, 4)
GATHERED(level3, 5)
layout(location = 6) uniform int count;            // of the levels that are taken
layout(location = 7) uniform bool base_is_coarser; // than the last of them
layout(location = 8) uniform ivec4 shape;

// kernels/common/enlargement.h explains the seam.
Place coarser(Place place, bool is_wanted) {
    if (!is_wanted)
        return place;
    ivec2 seam = place.size >> (place.size & 1);
    place.columns = (place.columns + ivec4(greaterThanEqual(place.columns, seam.xxxx))) >> 1;
    place.row_start.y = (place.row_start.y + int(place.row_start.y >= seam.y)) >> 1;
    place.size = (place.size + 1) >> 1;
    return place;
}

ivec4 add_saturated(ivec4 a, ivec4 b) {
    return clamp(a + b, -32768, 32767);
}

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    Place place0 =
        Place(min(item.at.x + ivec4(0, 1, 2, 3), shape.x - 1), ivec4(0, item.at.yzw), shape.xy);
    Place place1 = coarser(place0, count > 1);
    Place place2 = coarser(place1, count > 2);
    Place place3 = coarser(place2, count > 3);
    ivec4 sum = base_gather(coarser(place3, base_is_coarser));
    if (count > 3)
        sum = add_saturated(sum, level3_gather(place3));
    if (count > 2)
        sum = add_saturated(sum, level2_gather(place2));
    if (count > 1)
        sum = add_saturated(sum, level1_gather(place1));
    sum = add_saturated(sum, level0_load(AT(level0, item.at), item.count));
#if IS_IMAGE
    sum = clamp(sum, 0, 255);
#endif
    dst_store(AT(dst, item.at), item.count, sum);
}
