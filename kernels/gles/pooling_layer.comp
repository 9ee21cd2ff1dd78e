layout(location = 2) uniform ivec4 shape;
layout(location = 3) uniform ivec4 settings; // the Pool, the flip, the zero's level, ExcludePadding

Quad finish(Quad total, ivec4 pixels, ivec4 divisor) {
#if U8
    if (settings.x == POOL_AVG)
        total = settings.z + ivec4(roundEven(vec4(total - pixels * settings.z) / vec4(divisor)));
    return total ^ settings.y;
#else
    if (settings.x == POOL_MAX)
        return total;
    vec4 mean = total / vec4(divisor);
    return settings.x == POOL_L2 ? sqrt(mean) : mean;
#endif
}

#if defined(ENTRY_pool_planes)
layout(location = 4) uniform ivec4 teams;
layout(location = 5) uniform ivec4 pitches; // from quad to quad, from row to row, and the rows

void main() {
    Pooling how = Pooling(settings.x, settings.y);
    Place place = find_place(shape, teams.x, teams.y, teams.z != 0);
    Quad total = nothing(how);
    for (int y = 0; y < pitches.z; y++)
        total =
            pool_share(how, total, AT(src, place.start) + y * pitches.y, pitches.x, place, teams.x);
    total = pool_team(how, total, place, teams.x);
    ivec4 pixels = ivec4(teams.y * pitches.z);
    if (place.member == 0 && place.size > 0)
        dst_store(AT(dst, place.start), place.width, finish(total, pixels, pixels));
}
#else
layout(location = 4) uniform ivec4 image;
layout(location = 5) uniform ivec4 across; // the kernel, the stride and the padding at either end
layout(location = 6) uniform ivec4 down;

// Four windows along one axis.
struct Sides {
    ivec4 first, end, divisor;
};

Sides sides_at(ivec4 places, ivec4 axis, int size) {
    ivec4 start = places * axis.y - axis.z;
    ivec4 first = max(start, 0);
    ivec4 end = min(start + axis.x, size);
    return Sides(first, end, settings.w != 0 ? end - first : min(size + axis.w - start, axis.x));
}

void main() {
    const bool is_planar = PLANAR != 0;
    Item item = packed_item(shape, is_planar ? 4 : PACKET);
    if (item.count <= 0)
        return;
    // So the compiler knows whether it is POOL_MAX.
    Pooling how =
        Pooling(IS_MAX != 0 ? POOL_MAX : mix(POOL_AVG, POOL_L2, settings.x == POOL_L2), settings.y);
    Sides columns =
        sides_at(is_planar ? item.at.x + ivec4(0, 1, 2, 3) : item.at.yyyy, across, image.x);
    Sides rows = sides_at(is_planar ? item.at.yyyy : item.at.zzzz, down, image.y);
    ivec4 pixels = (columns.end - columns.first) * (rows.end - rows.first);
    ivec4 divisor = max(columns.divisor * rows.divisor, 1);
#if PLANAR
    Boxes boxes = Boxes(columns.first, columns.end, rows.first.x, rows.end.x);
    Quad totals = pool_side_by_side(how, AT(src, ivec4(0, 0, item.at.zw)), image.x, boxes);
    dst_store(AT(dst, item.at), item.count, finish(totals, pixels, divisor));
#else
    ivec4 box = ivec4(columns.first.x, columns.end.x, rows.first.x, rows.end.x);
    Packet totals = pool_rows(how, AT(src, ivec4(item.at.x, 0, 0, item.at.w)), box, item.count);
    for (int i = 0; i < QUADS; i++)
        totals.quads[i] = finish(totals.quads[i], pixels, divisor);
    dst_store_packet(AT(dst, item.at), item.count, totals);
#endif
}
#endif
