// Reads a tensor in the pieces of kernels/gpu/reduction.h. Elements are F32 or S16 if that is
// defined as 1, or else U8.
#if !defined(F32)
#define F32 0
#endif
#if !defined(S16)
#define S16 0
#endif

const int PER_WORD = F32 == 1 ? 1 : S16 == 1 ? 2 : 4;
const int PIECE = 4 * PER_WORD;

int count_pieces(ivec4 shape) {
    return (shape.x + PIECE - 1) / PIECE * shape.y * shape.z * shape.w;
}

Item find_piece(int piece, ivec4 shape) {
    int across = (shape.x + PIECE - 1) / PIECE;
    ivec4 at = ivec4(piece * PIECE, 0, 0, 0);
    if (piece >= across) {
        int row = piece / across;
        int plane = row / shape.y;
        at = ivec4(piece % across * PIECE, row % shape.y, plane % shape.z, plane / shape.z);
    }
    return Item(at, min(shape.x - at.x, PIECE));
}

// name_piece() gives the words of a piece. Elements past the item's count read as 0.
// clang-format off
#define PIECE_INPUT(name, place) \
    TENSOR(readonly, name, place) \
    uvec4 name##_piece(Item item) { \
        int first = element_index(name##_layout, item.at) / PER_WORD; \
        if (item.count == PIECE && (first & 3) == 0) return name##_quads[first >> 2]; \
        uvec4 words = uvec4(0); \
        for (int k = 0; k < 4; k++) { \
            int spare = max((k + 1) * PER_WORD - item.count, 0); \
            if (spare < PER_WORD) \
                words[k] = name##_words[first + k] & (0xFFFFFFFFu >> 32 / PER_WORD * spare); \
        } \
        return words; \
    }
// clang-format on
