// Reads a tensor in the pieces of kernels/gpu/reduction.h. Elements are F32 or S16 if that is
// defined as 1, or else U8.

#if defined(F32) && F32
#define PIECE 4
typedef float element;
#define word_of as_uint
#define element_of as_float
#elif defined(S16) && S16
#define PIECE 8
typedef short element;
#define word_of (uint)(ushort)
#define element_of (short)
#else
#define PIECE 16
typedef uchar element;
#define word_of (uint)
#define element_of (uchar)
#endif

#define PER_WORD (PIECE / 4)

int count_pieces(int4 shape) {
    return (shape.x + PIECE - 1) / PIECE * shape.y * shape.z * shape.w;
}

Item find_piece(int piece, int4 shape) {
    const int across = (shape.x + PIECE - 1) / PIECE;
    int4 at = (int4)(piece * PIECE, 0, 0, 0);
    if (piece >= across) {
        const int row = piece / across;
        const int plane = row / shape.y;
        at = (int4)(piece % across * PIECE, row % shape.y, plane % shape.z, plane / shape.z);
    }
    const Item item = {at, min(shape.x - at.x, PIECE)};
    return item;
}

// Elements past `count` read as 0.
uint4 load_piece(global const element *from, int count) {
    if (count == PIECE && is_aligned(from, 16))
        return *(global const uint4 *)from;
    uint words[4] = {0};
#pragma unroll
    for (int k = 0; k < PIECE; k++)
        if (k < count)
            words[k / PER_WORD] |= word_of(from[k]) << k % PER_WORD * (32 / PER_WORD);
    return (uint4)(words[0], words[1], words[2], words[3]);
}

// Shifts keep a piece in registers, where a union with an array of bytes would not stay.
element piece_element(uint4 piece, int k) {
    const uint words[4] = {piece.x, piece.y, piece.z, piece.w};
    return element_of(words[k / PER_WORD] >> k % PER_WORD * (32 / PER_WORD));
}
