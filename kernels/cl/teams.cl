// For launches by kernels/gpu/teams.h.

// A work-item's place: it is `member` of the team for `width` lines from `start`.
typedef struct {
    int member, neighbour; // the next member is `neighbour` work-items on
    int4 start;
    int width, length; // the length is 0 for a team beyond the tensor
    bool are_rows;
} Place;

// Neighbouring work-items take neighbouring addresses.
Place find_place(int4 starts, int team, int length, bool are_rows) {
    const int id = get_local_id(0);
    const int teams = LOCAL_X / team;
    const int group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    const int index = group * teams + (are_rows ? id / team : id & (teams - 1));
    const int quads = are_rows ? 1 : (starts.x + 3) / 4;
    const int row = index / quads;
    const int plane = row / starts.y;
    const int4 start = (int4)((index - row * quads) * 4, row - plane * starts.y, plane % starts.z,
                              plane / starts.z);
    const Place place = {are_rows ? id & (team - 1) : id / teams,
                         are_rows ? 1 : teams,
                         start,
                         starts.x - start.x,
                         start.w < starts.w ? length : 0,
                         are_rows};
    return place;
}

// How many elements the quad at a step along the line has; 0 or less past its end.
int count_at(Place place, int step) {
    if (place.are_rows)
        return place.length - 4 * step;
    return step < place.length ? place.width : 0;
}
