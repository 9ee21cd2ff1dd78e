// The totals of boxes, for pooling and normalising. It comes after packets.

enum { POOL_MAX, POOL_AVG, POOL_L2 };

// A Pool, and what makes levels of bytes.
typedef struct {
    int pool, flip;
} Pooling;

// The total of no pixels.
Quad nothing(Pooling how) {
#if U8
    return 0;
#else
    return how.pool == POOL_MAX ? -FLT_MAX : 0;
#endif
}

Quad merge(Pooling how, Quad a, Quad b) {
    return how.pool == POOL_MAX ? max(a, b) : a + b;
}

Quad absorb(Pooling how, Quad total, Quad pixels) {
#if U8
    return merge(how, total, pixels ^ how.flip);
#else
    return how.pool == POOL_L2 ? total + pixels * pixels : merge(how, total, pixels);
#endif
}

// Four boxes in the same rows of a plane. Neither `first` nor `end` falls from one to the next.
typedef struct {
    int4 first, end;
    int top, bottom;
} Boxes;

// Pools down each quad of columns, and then gives each column to the boxes that it lies in. So
// loads are wide and aligned, whatever the boxes.
Quad pool_side_by_side(Pooling how, global const number *plane, int stride, int width,
                       Boxes boxes) {
    Quad totals = nothing(how);
    const uint4 sizes = as_uint4(max(boxes.end - boxes.first, (int4)0));
    for (int x = boxes.first.x & ~3; x < boxes.end.w; x += 4) {
        Quad columns = nothing(how);
        for (int y = boxes.top; y < boxes.bottom; y++)
            columns = absorb(how, columns, load_quad(plane + y * stride + x, width - x));
#pragma unroll
        for (int i = 0; i < 4; i++, columns = columns.yzwx)
            totals = select(totals, merge(how, totals, columns.xxxx),
                            as_uint4(x + i - boxes.first) < sizes);
    }
    return totals;
}

// Pools each of `count` elements of a row with those in the same place of other rows and planes.
// `box` holds the first row, the end of the rows, and the same for the planes.
Packet pool_rows(Pooling how, global const number *origin, int4 layout, int4 box, int count) {
    Packet totals = packet_of(nothing(how));
    for (int z = box.z; z < box.w; z++)
        for (int y = box.x; y < box.y; y++) {
            const Packet pixels = load_packet(origin + y * layout.y + z * layout.z, count);
            for (int i = 0; i < QUADS; i++)
                totals.quads[i] = absorb(how, totals.quads[i], pixels.quads[i]);
        }
    return totals;
}
