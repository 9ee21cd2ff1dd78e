// kernels/gpu/detectors/canny_edge.c explains the trees. Groups share them, so every access is
// atomic.
#define FAINT 1
#define EDGE 255
#define EDGES (-1) // the root of the tree of edges

int parent_of(global int *parents, int node) {
    return node == EDGES ? EDGES : atomic_or(parents + node, 0);
}

// Halves the path on the way, so that long chains soon become short.
int find_root(global int *parents, int node) {
    for (int parent = parent_of(parents, node); parent != node; parent = parent_of(parents, node)) {
        const int grandparent = parent_of(parents, parent);
        if (grandparent != parent)
            atomic_min(parents + node, grandparent);
        node = grandparent;
    }
    return node;
}

// Tries again if another work-item has given the higher root a parent meanwhile.
void join(global int *parents, int a, int b) {
    while (a != b) {
        const int2 roots = (int2)(find_root(parents, a), find_root(parents, b));
        const int higher = max(roots.x, roots.y);
        a = b = min(roots.x, roots.y);
        if (higher != b) {
            const int parent = atomic_cmpxchg(parents + higher, higher, b);
            a = parent == higher ? b : parent;
        }
    }
}

#if defined(ENTRY_join_ridges)
// A faint pixel joins any edge round it, and the faint pixels that come before it.
kernel void join_ridges(TENSOR(const uchar, dst), TENSOR(int, parents), int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0 || !any(load_u8s(AT(dst, item.at), item.count) == FAINT))
        return;
    const uint3 above = LOAD_LINE(dst, item.at, -1, shape, 0);
    const uint3 level = LOAD_LINE(dst, item.at, 0, shape, 0);
    const uint3 below = LOAD_LINE(dst, item.at, 1, shape, 0);
    const uint3 any_row = above | level | below;
    for (int i = 0; i < 4; i++) {
        if (line_pixel(level, i) != FAINT)
            continue;
        const int pixel = item.at.y * shape.x + item.at.x + i;
        if (any(line_pixels(any_row, i - 1).xyz == EDGE))
            join(parents, pixel, EDGES);
        for (int k = -1; k <= 2; k++) {
            const bool is_left = k == 2;
            if (line_pixel(is_left ? level : above, is_left ? i - 1 : i + k) == FAINT)
                join(parents, pixel, is_left ? pixel - 1 : pixel - shape.x + k);
        }
    }
}
#else
kernel void settle_ridges(TENSOR(uchar, dst), TENSOR(int, parents), int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    global uchar *marks = AT(dst, item.at);
    if (!any(load_u8s(marks, item.count) == FAINT))
        return;
    const int pixel = item.at.y * shape.x + item.at.x;
    for (int i = 0; i < item.count; i++)
        if (marks[i] == FAINT)
            marks[i] = find_root(parents, pixel + i) == EDGES ? EDGE : 0;
}
#endif
