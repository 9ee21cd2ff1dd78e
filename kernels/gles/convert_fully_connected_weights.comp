// For matrices whose rows do not start on words, which transpose.comp needs.
layout(location = 3) uniform ivec4 matrix;
layout(location = 4) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    ivec4 to = item.at.x + ivec4(0, 1, 2, 3);
    ivec4 columns = to / matrix.y;
    gather(item, AT(src, ivec4(0, item.at.yzw)) + (to - columns * matrix.y) * matrix.x + columns);
}
