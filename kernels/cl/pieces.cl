// Reads a tensor in the pieces of kernels/gpu/reduction.h. Elements are F32 or S16 if that is
// defined as 1, or else U8.

#if defined(F32) && F32
#define PIECE 4
typedef float element;
#elif defined(S16) && S16
#define PIECE 8
typedef short element;
#else
#define PIECE 16
typedef uchar element;
#endif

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
typedef union {
    uint4 words;
    element each[PIECE];
} Piece;

Piece load_piece(global const element *from, int count) {
    Piece piece = {(uint4)0};
    if (count == PIECE && is_aligned(from, 16)) {
        piece.words = *(global const uint4 *)from;
        return piece;
    }
#pragma unroll
    for (int i = 0; i < PIECE; i++)
        if (i < count)
            piece.each[i] = from[i];
    return piece;
}
