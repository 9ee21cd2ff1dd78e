// For launches by gpu_gather(), on elements of this SIZE.

// `format` holds the bits of a zero and of a one.
#define GATHER_PARAMS TENSOR(uchar, dst), TENSOR(const uchar, src), int4 format

// Sources other than an element's index.
enum { ZERO = -1, ONE = -2 };

uint gathered(global const uchar *src, int4 format, int index) {
    if (index < 0)
        return index == ZERO ? format.x : format.y;
    if (SIZE == 4)
        return ((global const uint *)src)[index];
    return SIZE == 2 ? ((global const ushort *)src)[index] : src[index];
}

// Fills the work-item's elements from four sources. Those past its count are not read.
#define GATHER(item, sources) \
    gather(dst, element_index(dst_layout, (item).at), (item).count, src, sources, format)

void gather(global uchar *dst, int index, int count, global const uchar *src, int4 sources,
            int4 format) {
    sources = (int4)(0, 1, 2, 3) < count ? sources : (int4)(ZERO);
    const int4 values =
        as_int4((uint4)(gathered(src, format, sources.x), gathered(src, format, sources.y),
                        gathered(src, format, sources.z), gathered(src, format, sources.w)));
    if (SIZE == 4)
        store_s32s((global int *)dst + index, count, values);
    else if (SIZE == 2)
        store_s16s((global short *)dst + index, count, values);
    else
        store_u8s(dst + index, count, values);
}

// The point after `at` in the order of memory. Past the last one, z is too large.
int3 next_point(int3 at, int3 shape) {
    if (++at.x < shape.x)
        return at;
    return at.y + 1 < shape.y ? (int3)(0, at.y + 1, at.z) : (int3)(0, 0, at.z + 1);
}

int3 point_at(int place, int3 shape) {
    const int row = place / shape.x;
    const int plane = row / shape.y;
    return (int3)(place - row * shape.x, row - plane * shape.y, plane);
}

bool is_inside(int3 at, int3 shape) {
    return all(as_uint3(at) < as_uint3(shape));
}
