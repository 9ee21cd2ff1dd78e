// kernels/gpu/detectors/canny_edge.c explains the trees. Groups share them, so every access is
// atomic.
layout(std430, binding = 1) coherent buffer parents_block {
    int parents[];
};
layout(location = 2) uniform ivec4 shape;

const int FAINT = 1;
const int EDGE = 255;
const int EDGES = -1; // the root of the tree of edges

int parent_of(int node) {
    if (node == EDGES)
        return EDGES;
    return atomicOr(parents[node], 0);
}

// Halves the path on the way, so that long chains soon become short.
int find_root(int node) {
    for (int parent = parent_of(node); parent != node; parent = parent_of(node)) {
        int grandparent = parent_of(parent);
        if (grandparent != parent)
            atomicMin(parents[node], grandparent);
        node = grandparent;
    }
    return node;
}

// Tries again if another work-item has given the higher root a parent meanwhile.
void join(int a, int b) {
    while (a != b) {
        ivec2 roots = ivec2(find_root(a), find_root(b));
        int higher = max(roots.x, roots.y);
        a = b = min(roots.x, roots.y);
        if (higher != b) {
            int parent = atomicCompSwap(parents[higher], higher, b);
            a = parent == higher ? b : parent;
        }
    }
}

#if defined(ENTRY_join_ridges)
U8_IMAGE(dst, 0)

// A faint pixel joins any edge round it, and the faint pixels that come before it.
void main() {
    Item item = row_item(shape);
    if (!any(equal(dst_load(AT(dst, item.at), item.count), ivec4(FAINT))))
        return;
    uvec3 above = dst_line(item.at, -1, shape, 0);
    uvec3 level = dst_line(item.at, 0, shape, 0);
    uvec3 any_row = above | level | dst_line(item.at, 1, shape, 0);
    // A byte for each pixel, with bits for EDGES, the three above it and the one to its left. So
    // all joins share one loop, which the work-items go through together.
    int joins = 0;
    for (int i = 0; i < 4; i++) {
        ivec4 before = ivec4(line_pixels(above, i - 1).xyz, line_pixel(level, i - 1));
        ivec4 bits = ivec4(equal(before, ivec4(FAINT))) << ivec4(1, 2, 3, 4);
        int edges = int(any(equal(line_pixels(any_row, i - 1).xyz, ivec3(EDGE))));
        joins |= (edges | bits.x | bits.y | bits.z | bits.w) * int(line_pixel(level, i) == FAINT)
                 << 8 * i;
    }
    for (; joins != 0; joins &= joins - 1) {
        int pixel = item.at.y * shape.x + item.at.x + findLSB(joins) / 8;
        int bit = findLSB(joins) % 8;
        join(pixel, bit == 0 ? EDGES : bit == 4 ? pixel - 1 : pixel - shape.x + bit - 2);
    }
}
#else
U8_OUTPUT(dst, 0)

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    ivec4 marks = first_integers(unpack_u8s(dst_words[AT(dst, item.at) >> 2]), item.count);
    if (!any(equal(marks, ivec4(FAINT))))
        return;
    int pixel = item.at.y * shape.x + item.at.x;
    for (int i = 0; i < 4; i++)
        if (marks[i] == FAINT)
            marks[i] = find_root(pixel + i) == EDGES ? EDGE : 0;
    dst_store(AT(dst, item.at), item.count, marks);
}
#endif
