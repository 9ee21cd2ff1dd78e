#if SIZE == 4
typedef uint element;
#elif SIZE == 2
typedef ushort element;
#else
typedef uchar element;
#endif

kernel void copy_rows(TENSOR(element, dst), TENSOR(const element, src), int4 shape) {
    const Item item = row_item(shape);
    global element *to = AT(dst, item.at);
    global const element *from = AT(src, item.at);
    if (item.count == SPAN && is_aligned(to, 16) && is_aligned(from, 16))
        *(global uint4 *)to = *(global const uint4 *)from;
    else
        for (int i = 0; i < item.count; i++)
            to[i] = from[i];
}
