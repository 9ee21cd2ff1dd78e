#if SRC_SIZE == 1
typedef uchar source;
#elif SRC_SIZE == 2
typedef ushort source;
#else
typedef uint source;
#endif

#if DST_SIZE == 1
typedef uchar result;
#elif DST_SIZE == 2
typedef ushort result;
#else
typedef uint result;
#endif

// A work-item's elements, which one access moves.
#if DST_SIZE == 4 && SRC_SIZE == 1
typedef uchar4 sources;
typedef uint4 results;
#elif DST_SIZE == 4
typedef ushort4 sources;
typedef uint4 results;
#elif SRC_SIZE == 4
typedef uint4 sources;
typedef ushort4 results;
#elif DST_SIZE == 2
typedef uchar8 sources;
typedef ushort8 results;
#else
typedef ushort8 sources;
typedef uchar8 results;
#endif

// `setting` holds the sign bit of src, the shift, and the least and the greatest result.
result converted(source element, int4 setting) {
#if IS_REAL && DST_SIZE == 4
    return as_uint(vload_half(0, (const half *)&element));
#elif IS_REAL
    result bits;
    vstore_half_rte(as_float(element), 0, (half *)&bits);
    return bits;
#else
    const int value = SRC_SIZE == 1 ? element : (element ^ setting.x) - setting.x;
    return DST_SIZE > SRC_SIZE ? value << setting.y
                               : clamp(value >> setting.y, setting.z, setting.w);
#endif
}

kernel void convert_depth(TENSOR(result, dst), TENSOR(const source, src), int4 setting,
                          int4 shape) {
    const Item item = row_item(shape);
    global result *to = AT(dst, item.at);
    global const source *from = AT(src, item.at);
    if (item.count < SPAN || !is_aligned(to, SPAN * DST_SIZE) ||
        !is_aligned(from, SPAN * SRC_SIZE)) {
        for (int i = 0; i < item.count; i++)
            to[i] = converted(from[i], setting);
        return;
    }
    const sources in = *(global const sources *)from;
#define CONVERTED(four)                                                                 \
    converted(four.x, setting), converted(four.y, setting), converted(four.z, setting), \
        converted(four.w, setting)
#if SPAN == 8
    *(global results *)to = (results)(CONVERTED(in.lo), CONVERTED(in.hi));
#else
    *(global results *)to = (results)(CONVERTED(in));
#endif
}
