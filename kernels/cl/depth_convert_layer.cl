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

// The words that hold a work-item's elements, which one access can move.
#if SPAN * SRC_SIZE == 16
typedef uint4 source_words;
#elif SPAN * SRC_SIZE == 8
typedef uint2 source_words;
#else
typedef uint source_words;
#endif

#if SPAN * DST_SIZE == 16
typedef uint4 result_words;
#else
typedef uint2 result_words;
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
    const union {
        source_words words;
        source each[SPAN];
    } sources = {*(global const source_words *)from};
    union {
        result_words words;
        result each[SPAN];
    } results;
#pragma unroll
    for (int i = 0; i < SPAN; i++)
        results.each[i] = converted(sources.each[i], setting);
    *(global result_words *)to = results.words;
}
