// kernels/gpu/image/min_max_location.c explains ranks and `partials`.
#if F32
int rank_of(float value) {
    return as_int(value) < 0 ? -(as_int(value) & INT_MAX) : as_int(value);
}

float value_of(int rank) {
    return as_float(rank < 0 ? -rank | INT_MIN : rank);
}
#else
#define rank_of(value) ((int)(value))
#define value_of(rank) (rank)
#endif

// Gives every work-item the greatest of the group's values.
int2 greatest_in_group(local int2 *shares, int2 own) {
    const int id = get_local_id(0);
    shares[id] = own;
    for (int distance = LOCAL_X / 2; distance > 0; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < distance)
            shares[id] = max(shares[id], shares[id + distance]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return shares[0];
}

#if defined(ENTRY_survey)
kernel void survey(TENSOR(int2, partials), TENSOR(const element, src), int4 shape,
                   TENSOR(uint, min_count), TENSOR(uint, max_count)) {
    local int2 shares[LOCAL_X];
    int2 own = INT_MIN;
    for (int i = get_global_id(0); i < count_pieces(shape); i += get_global_size(0)) {
        const Item item = find_piece(i, shape);
        const uint4 piece = load_piece(AT(src, item.at), item.count);
#pragma unroll
        for (int k = 0; k < PIECE; k++)
            if (k < item.count)
                own = max(own, (int2)(-1, 1) * rank_of(piece_element(piece, k)));
    }
    const int2 extremes = greatest_in_group(shares, own);
    if (get_local_id(0) == 0)
        partials[get_group_id(0)] = extremes;
    if (get_global_id(0) == 0)
        *AT(min_count, (int4)0) = *AT(max_count, (int4)0) = 0;
}
#else
// A round of the survey, by its first piece, and one of the survey's groups.
typedef struct {
    int start, group;
} Turn;

Turn next_turn(Turn turn) {
    const Turn next = {turn.start + get_global_size(0),
                       turn.group + 1 < (int)get_num_groups(0) ? turn.group + 1 : 0};
    return next;
}

// It has no elements if it lies past the last.
Item piece_in(Turn turn, int4 shape) {
    const int piece = turn.start + turn.group * LOCAL_X + get_local_id(0);
    const Item none = {0};
    return piece < count_pieces(shape) ? find_piece(piece, shape) : none;
}

// A bit for each element of the piece that has this rank.
uint matches(TENSOR(const element, src), Item item, int rank) {
    const uint4 piece = load_piece(AT(src, item.at), item.count);
    uint found = 0;
#pragma unroll
    for (int k = 0; k < PIECE; k++)
        found |= (uint)(rank_of(piece_element(piece, k)) == rank) << k;
    return found & ((1U << item.count) - 1);
}

kernel void locate(TENSOR(const int2, partials), TENSOR(const element, src), int4 shape,
                   TENSOR(element, value), LIST(int, places), int is_max, int width) {
    local int2 shares[LOCAL_X];
    local int tally;
    int2 own = INT_MIN;
    for (int i = get_local_id(0); i < (int)get_num_groups(0); i += LOCAL_X)
        own = max(own, partials[i]);
    const int2 extremes = greatest_in_group(shares, own);
    const int rank = is_max ? extremes.y : -extremes.x;
    if (get_global_id(0) == 0)
        *AT(value, (int4)0) = value_of(rank);

    global const int *ranks = (global const int *)partials + is_max;
    const int extreme = is_max ? extremes.y : extremes.x;
    int count = 0;
    Turn first_match = {0, get_group_id(0)};
    for (Turn turn = first_match; turn.start < count_pieces(shape); turn = next_turn(turn)) {
        if (ranks[2 * turn.group] != extreme)
            continue;
        if (count == 0)
            first_match = turn;
        count += popcount(matches(src, src_layout, piece_in(turn, shape), rank));
    }
    int row = LIST_CLAIM(places, &tally, count);
    const int end_row = min(row + count, places_capacity);
    for (Turn turn = first_match; row < end_row; turn = next_turn(turn)) {
        const Item item = piece_in(turn, shape);
        for (uint found = matches(src, src_layout, item, rank); found != 0 && row < end_row;
             row++) {
            const int k = 31 - clz(found);
            const int index = item.at.y * shape.x + item.at.x + k;
            vstore2((int2)(index % width, index / width), 0, LIST_ROW(places, row));
            found ^= 1U << k;
        }
    }
}
#endif
