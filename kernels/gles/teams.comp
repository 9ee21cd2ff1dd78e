// For launches by kernels/gpu/teams.h.

// A work-item's place: it is `member` of the team for `width` lines from `start`.
struct Place {
    int member, neighbour; // the next member is `neighbour` work-items on
    ivec4 start;
    int width, size; // the size of a line is 0 for a team beyond the tensor
    bool are_rows;
};

// Neighbouring work-items take neighbouring addresses.
Place find_place(ivec4 starts, int team, int line_length, bool are_rows) {
    int id = int(gl_LocalInvocationID.x);
    int teams = LOCAL_X / team;
    int group = int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x);
    int index = group * teams + (are_rows ? id / team : id & (teams - 1));
    int quads = are_rows ? 1 : (starts.x + 3) / 4;
    int row = index / quads;
    int plane = row / starts.y;
    ivec4 start = ivec4((index - row * quads) * 4, row - plane * starts.y, plane % starts.z,
                        plane / starts.z);
    return Place(are_rows ? id & (team - 1) : id / teams, are_rows ? 1 : teams, start,
                 starts.x - start.x, start.w < starts.w ? line_length : 0, are_rows);
}

// How many elements the quad at a step along the line has; 0 or less past its end.
int count_at(Place place, int step) {
    if (place.are_rows)
        return place.size - 4 * step;
    return step < place.size ? place.width : 0;
}
