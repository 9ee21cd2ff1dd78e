layout(location = 2) uniform ivec4 starts;
layout(location = 3) uniform ivec4 teams;
layout(location = 4) uniform int dst_pitch;
layout(location = 5) uniform int src_pitch;
layout(location = 6) uniform float epsilon;

void main() {
    const Pooling how = Pooling(POOL_L2, 0);
    Place place = find_place(starts, teams.x, teams.y, teams.z != 0);
    int from = AT(src, place.start);
    int to = AT(dst, place.start);
    vec4 own = pool_share(how, vec4(0.0), from, src_pitch, place, teams.x);
    vec4 factor = inversesqrt(max(pool_team(how, own, place, teams.x), epsilon));
    for (int step = place.member; count_at(place, step) > 0; step += teams.x) {
        int count = count_at(place, step);
        dst_store(to + step * dst_pitch, count, src_load(from + step * src_pitch, count) * factor);
    }
}
