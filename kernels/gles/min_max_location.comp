// kernels/gpu/image/min_max_location.c explains ranks and `partials`.
layout(std430, binding = 0) buffer partials_block {
    ivec2 partials[];
};
PIECE_INPUT(src, 1)
layout(location = 2) uniform ivec4 shape;

const int BITS = 32 / PER_WORD;
const int LOWEST = -0x7FFFFFFF;

// Of element `k` of a piece.
int rank_of(uvec4 words, int k) {
    uint word = words[k / PER_WORD];
#if F32
    return int(word) < 0 ? -int(word & 0x7FFFFFFFu) : int(word);
#elif S16
    return bitfieldExtract(int(word), k % PER_WORD * BITS, BITS);
#else
    return int(bitfieldExtract(word, k % PER_WORD * BITS, BITS));
#endif
}

shared ivec2 shares[LOCAL_X];

// Gives every work-item the greatest of the group's values.
ivec2 greatest_in_group(ivec2 own) {
    int id = int(gl_LocalInvocationIndex);
    shares[id] = own;
    for (int apart = LOCAL_X / 2; apart > 0; apart /= 2) {
        barrier();
        if (id < apart)
            shares[id] = max(shares[id], shares[id + apart]);
    }
    barrier();
    return shares[0];
}

#if defined(ENTRY_survey)
TENSOR(writeonly, min_count, 3)
TENSOR(writeonly, max_count, 4)

void main() {
    ivec2 own = ivec2(LOWEST);
    int items = int(gl_NumWorkGroups.x) * LOCAL_X;
    for (int i = int(gl_GlobalInvocationID.x); i < count_pieces(shape); i += items) {
        Item item = find_piece(i, shape);
        uvec4 words = src_piece(item);
        for (int k = 0; k < PIECE; k++)
            if (k < item.count)
                own = max(own, ivec2(-1, 1) * rank_of(words, k));
    }
    ivec2 extremes = greatest_in_group(own);
    if (gl_LocalInvocationIndex == 0u)
        partials[gl_WorkGroupID.x] = extremes;
    if (gl_GlobalInvocationID.x == 0u) {
        min_count_words[AT(min_count, ivec4(0))] = 0u;
        max_count_words[AT(max_count, ivec4(0))] = 0u;
    }
}
#else
TENSOR(READ_WRITE, value, 3)
LIST(int, places, 4, 5, 6)
layout(location = 7) uniform int is_max;
layout(location = 8) uniform int width;

void store_value(int rank) {
    int word = AT(value, ivec4(0)) / PER_WORD;
#if F32
    value_words[word] = rank < 0 ? uint(-rank) | 0x80000000u : uint(rank);
#else
    value_words[word] = bitfieldInsert(value_words[word], uint(rank), 0, BITS);
#endif
}

// A round of the survey, by its first piece, and one of the survey's groups.
struct Turn {
    int start, group;
};

Turn next_turn(Turn turn) {
    int groups = int(gl_NumWorkGroups.x);
    return Turn(turn.start + groups * LOCAL_X, turn.group + 1 < groups ? turn.group + 1 : 0);
}

// It has no elements if it lies past the last.
Item piece_in(Turn turn) {
    int piece = turn.start + turn.group * LOCAL_X + int(gl_LocalInvocationIndex);
    return piece < count_pieces(shape) ? find_piece(piece, shape) : Item(ivec4(0), 0);
}

// A bit for each element of the piece that has this rank.
int matches(Item item, int rank) {
    uvec4 words = src_piece(item);
    int found = 0;
    for (int k = 0; k < PIECE; k++)
        found |= int(rank_of(words, k) == rank) << k;
    return found & ((1 << item.count) - 1);
}

void main() {
    int groups = int(gl_NumWorkGroups.x);
    ivec2 own = ivec2(LOWEST);
    for (int i = int(gl_LocalInvocationIndex); i < groups; i += LOCAL_X)
        own = max(own, partials[i]);
    int extreme = greatest_in_group(own)[is_max];
    int rank = is_max != 0 ? extreme : -extreme;
    if (gl_GlobalInvocationID.x == 0u)
        store_value(rank);

    int count = 0;
    Turn first_match = Turn(0, int(gl_WorkGroupID.x));
    for (Turn turn = first_match; turn.start < count_pieces(shape); turn = next_turn(turn)) {
        if (partials[turn.group][is_max] != extreme)
            continue;
        if (count == 0)
            first_match = turn;
        count += bitCount(matches(piece_in(turn), rank));
    }
    int row = places_claim(count);
    int end_row = min(row + count, places_capacity);
    for (Turn turn = first_match; row < end_row; turn = next_turn(turn)) {
        Item item = piece_in(turn);
        for (int found = matches(item, rank); found != 0; found &= found - 1, row++) {
            int index = item.at.y * shape.x + item.at.x + findLSB(found);
            places_set(row, 0, index % width);
            places_set(row, 1, index / width);
        }
    }
}
#endif
