TENSOR(READ_WRITE, dst, 0)
TENSOR(readonly, src, 1)
layout(location = 2) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    int to = AT(dst, item.at) / (4 / SIZE);
    int from = AT(src, item.at) / (4 / SIZE);
    if (item.count == SPAN && ((to | from) & 3) == 0) {
        dst_quads[to >> 2] = src_quads[from >> 2];
        return;
    }
    int bytes = item.count * SIZE;
    for (; bytes >= 4; bytes -= 4)
        dst_words[to++] = src_words[from++];
    if (bytes > 0)
        dst_words[to] = bitfieldInsert(dst_words[to], src_words[from], 0, 8 * bytes);
}
