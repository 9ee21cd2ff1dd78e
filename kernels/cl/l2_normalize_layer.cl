kernel void normalize_lines(TENSOR(real, dst), TENSOR(const real, src), int4 starts, int4 teams,
                            int dst_pitch, int src_pitch, float epsilon) {
    local float4 shares[LOCAL_X];
    const Pooling how = {POOL_L2, 0};
    const Place place = find_place(starts, teams.x, teams.y, teams.z);
    global const real *from = AT(src, place.start);
    global real *to = AT(dst, place.start);
    const float4 own = pool_share(how, 0, from, src_pitch, place, teams.x);
    const float4 factor = rsqrt(fmax(pool_team(how, shares, own, place, teams.x), (float4)epsilon));
    for (int step = place.member; count_at(place, step) > 0; step += teams.x) {
        const int count = count_at(place, step);
        store_quad(to + step * dst_pitch, count,
                   load_quad(from + step * src_pitch, count) * factor);
    }
}
