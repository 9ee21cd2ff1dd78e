// The totals of lines. It comes after pool and teams.

// Takes in a member's share of a line.
Quad pool_share(Pooling how, Quad total, int line, int pitch, Place place, int team) {
    for (int step = place.member; count_at(place, step) > 0; step += team) {
        int count = count_at(place, step);
        total = mix(total, absorb(how, total, src_load(line + step * pitch, count)),
                    lessThan(ivec4(0, 1, 2, 3), ivec4(count)));
    }
    return total;
}

shared Quad shares[LOCAL_X];

// Gives every member its lines' totals. The whole work-group must call this.
Quad pool_team(Pooling how, Quad own, Place place, int team) {
    int id = int(gl_LocalInvocationID.x);
    if (place.are_rows)
        own = merge(how, merge(how, own.xxxx, own.yyyy), merge(how, own.zzzz, own.wwww));
    shares[id] = own;
    memoryBarrierShared();
    barrier();
    for (int apart = team / 2; apart > 0; apart /= 2) {
        if (place.member < apart)
            shares[id] = merge(how, shares[id], shares[id + apart * place.neighbour]);
        memoryBarrierShared();
        barrier();
    }
    return shares[id - place.member * place.neighbour];
}
