REAL_OUTPUT(dst, 0)
REAL_INPUT(src, 1)
layout(location = 2) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    if (item.count > 0)
        dst_store(AT(dst, item.at), item.count, floor(src_load(AT(src, item.at), item.count)));
}
