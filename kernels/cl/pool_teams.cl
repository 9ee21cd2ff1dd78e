// The totals of lines. It comes after pool and teams.

// Takes in a member's share of a line.
Quad pool_share(Pooling how, Quad total, global const number *line, int pitch, Place place,
                int team) {
    for (int step = place.member; count_at(place, step) > 0; step += team) {
        const int count = count_at(place, step);
        total = select(total, absorb(how, total, load_quad(line + step * pitch, count)),
                       (int4)(0, 1, 2, 3) < count);
    }
    return total;
}

// Gives every member its lines' totals. The whole work-group must call this.
Quad pool_team(Pooling how, local Quad *shares, Quad own, Place place, int team) {
    const int id = get_local_id(0);
    if (place.are_rows)
        own = merge(how, merge(how, own.xxxx, own.yyyy), merge(how, own.zzzz, own.wwww));
    shares[id] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int apart = team / 2; apart > 0; apart /= 2) {
        if (place.member < apart)
            shares[id] = merge(how, shares[id], shares[id + apart * place.neighbour]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return shares[id - place.member * place.neighbour];
}
