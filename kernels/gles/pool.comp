// The totals of boxes of `src`, for pooling and normalising. It comes after packets.
PACKET_OUTPUT(dst, 0)
PACKET_INPUT(src, 1)

const int POOL_MAX = 0, POOL_AVG = 1, POOL_L2 = 2;

// A Pool, and what makes levels of bytes.
struct Pooling {
    int pool, flip;
};

// The total of no pixels.
Quad nothing(Pooling how) {
#if U8
    return Quad(0);
#else
    return Quad(how.pool == POOL_MAX ? -3.402823466e38 : 0.0);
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
struct Boxes {
    ivec4 first, end;
    int top, bottom;
};

// Pools down each quad of columns, and then gives each column to the boxes that it lies in. So
// loads are wide and aligned, whatever the boxes.
Quad pool_side_by_side(Pooling how, int plane, int width, Boxes boxes) {
    Quad totals = nothing(how);
    uvec4 sizes = uvec4(max(boxes.end - boxes.first, 0));
    for (int x = boxes.first.x & ~3; x < boxes.end.w; x += 4) {
        Quad columns = nothing(how);
        for (int y = boxes.top; y < boxes.bottom; y++)
            columns = absorb(how, columns, src_load(plane + y * src_layout.y + x, width - x));
        for (int i = 0; i < 4; i++)
            totals = mix(totals, merge(how, totals, Quad(columns[i])),
                         lessThan(uvec4(x + i - boxes.first), sizes));
    }
    return totals;
}

// Pools each of `count` elements of a row with those in the same place of other rows and planes.
// `box` holds the first row, the end of the rows, and the same for the planes.
Packet pool_rows(Pooling how, int origin, ivec4 box, int count) {
    Packet totals = packet_of(nothing(how));
    for (int z = box.z; z < box.w; z++)
        for (int y = box.x; y < box.y; y++) {
            Packet pixels = src_load_packet(origin + y * src_layout.y + z * src_layout.z, count);
            for (int i = 0; i < QUADS; i++)
                totals.quads[i] = absorb(how, totals.quads[i], pixels.quads[i]);
        }
    return totals;
}
