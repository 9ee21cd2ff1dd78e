// `settings` holds the Pool, the flip, the zero's level and ExcludePadding.

Quad finish(int4 settings, Quad total, int4 pixels, int4 divisor) {
#if U8
    if (settings.x == POOL_AVG)
        total = settings.z + convert_int4_rte(convert_float4(total - pixels * settings.z) /
                                              convert_float4(divisor));
    return total ^ settings.y;
#else
    if (settings.x == POOL_MAX)
        return total;
    const float4 mean = total / convert_float4(divisor);
    return settings.x == POOL_L2 ? sqrt(mean) : mean;
#endif
}

#if defined(ENTRY_pool_planes)
// `pitches` leads from quad to quad and from row to row, and counts the rows.
kernel void pool_planes(TENSOR(number, dst), TENSOR(const number, src), int4 shape, int4 settings,
                        int4 teams, int4 pitches) {
    local Quad shares[LOCAL_X];
    const Pooling how = {settings.x, settings.y};
    const Place place = find_place(shape, teams.x, teams.y, teams.z);
    Quad total = nothing(how);
    for (int y = 0; y < pitches.z; y++)
        total =
            pool_share(how, total, AT(src, place.start) + y * pitches.y, pitches.x, place, teams.x);
    total = pool_team(how, shares, total, place, teams.x);
    const int4 pixels = teams.y * pitches.z;
    if (place.member == 0 && place.length > 0)
        store_quad(AT(dst, place.start), place.width, finish(settings, total, pixels, pixels));
}
#else
// Four windows along one axis.
typedef struct {
    int4 first, end, divisor;
} Sides;

// `axis` holds the kernel, the stride and the padding at either end.
Sides sides_at(int4 places, int4 axis, int size, bool excludes_padding) {
    const int4 start = places * axis.y - axis.z;
    Sides sides = {max(start, (int4)0), min(start + axis.x, (int4)size)};
    sides.divisor =
        excludes_padding ? sides.end - sides.first : min(axis.xxxx, size + axis.w - start);
    return sides;
}

kernel void pool_windows(TENSOR(number, dst), TENSOR(const number, src), int4 shape, int4 settings,
                         int4 input, int4 across, int4 down) {
    const Item item = packed_item(shape, PLANAR ? 4 : PACKET);
    if (item.count <= 0)
        return;
    // So the compiler knows whether it is POOL_MAX.
    settings.x = IS_MAX ? POOL_MAX : settings.x == POOL_L2 ? POOL_L2 : POOL_AVG;
    const Pooling how = {settings.x, settings.y};
    const int4 places = PLANAR ? item.at.x + (int4)(0, 1, 2, 3) : item.at.yyyy;
    const Sides columns = sides_at(places, across, input.x, settings.w);
    const Sides rows = sides_at(PLANAR ? item.at.yyyy : item.at.zzzz, down, input.y, settings.w);
    const int4 pixels = (columns.end - columns.first) * (rows.end - rows.first);
    const int4 divisor = max(columns.divisor * rows.divisor, (int4)1);
#if PLANAR
    const Boxes boxes = {columns.first, columns.end, rows.first.x, rows.end.x};
    const Quad totals =
        pool_side_by_side(how, AT(src, (int4)(0, 0, item.at.zw)), src_layout.y, input.x, boxes);
    store_quad(AT(dst, item.at), item.count, finish(settings, totals, pixels, divisor));
#else
    const int4 box = (int4)(columns.first.x, columns.end.x, rows.first.x, rows.end.x);
    Packet totals =
        pool_rows(how, AT(src, (int4)(item.at.x, 0, 0, item.at.w)), src_layout, box, item.count);
    for (int i = 0; i < QUADS; i++)
        totals.quads[i] = finish(settings, totals.quads[i], pixels, divisor);
    store_packet(AT(dst, item.at), item.count, totals);
#endif
}
#endif
