// For launches by kernels/gpu/packets.h. A `number` is an element as stored, and a Quad holds four.
#if U8
#define QUADS 4
#define number uchar
#define load_quad load_u8s
#define store_quad store_u8s
typedef int4 Quad;
#elif S16
#define QUADS 2
#define number short
#define load_quad load_s16s
#define store_quad store_s16s
typedef int4 Quad;
#else
#define QUADS (F16 ? 2 : 1)
#define number real
#define load_quad load_reals
#define store_quad store_reals
typedef float4 Quad;
#endif

#define PACKET (4 * QUADS)

typedef struct {
    Quad quads[QUADS];
} Packet;

Packet unpack(uint4 words) {
#if U8
    const Packet packet = {{convert_int4(as_uchar4(words.x)), convert_int4(as_uchar4(words.y)),
                            convert_int4(as_uchar4(words.z)), convert_int4(as_uchar4(words.w))}};
#elif S16
    const Packet packet = {{convert_int4(as_short4(words.lo)), convert_int4(as_short4(words.hi))}};
#elif F16
    const ushort8 halves = as_ushort8(words);
    const float8 values = vloada_half8(0, (const half *)&halves);
    const Packet packet = {{values.lo, values.hi}};
#else
    const Packet packet = {{as_float4(words)}};
#endif
    return packet;
}

// Integers keep their low bits.
uint4 pack(Packet packet) {
    const Quad *quads = packet.quads;
#if U8
    return (uint4)(as_uint(convert_uchar4(quads[0])), as_uint(convert_uchar4(quads[1])),
                   as_uint(convert_uchar4(quads[2])), as_uint(convert_uchar4(quads[3])));
#elif S16
    return as_uint4(convert_ushort8((int8)(quads[0], quads[1])));
#elif F16
    ushort8 halves;
    vstorea_half8_rte((float8)(quads[0], quads[1]), 0, (half *)&halves);
    return as_uint4(halves);
#else
    return as_uint4(quads[0]);
#endif
}

// The first `count` elements; the rest read as 0.
Packet load_packet(global const number *address, int count) {
    if (count >= PACKET && is_aligned(address, 16))
        return unpack(*(global const uint4 *)address);
    Packet packet;
    for (int i = 0; i < QUADS; i++)
        packet.quads[i] = load_quad(address + 4 * i, count - 4 * i);
    return packet;
}

void store_packet(global number *address, int count, Packet packet) {
    if (count >= PACKET && is_aligned(address, 16)) {
        *(global uint4 *)address = pack(packet);
        return;
    }
    for (int i = 0; i < QUADS; i++)
        store_quad(address + 4 * i, count - 4 * i, packet.quads[i]);
}

Packet packet_of(Quad values) {
    Packet packet;
    for (int i = 0; i < QUADS; i++)
        packet.quads[i] = values;
    return packet;
}

// A tensor that is one long row needs no division.
Item packed_item(int4 shape, int span) {
    const uint index = get_global_id(1) * get_global_size(0) + get_global_id(0);
    const uint across = (shape.x + span - 1) / span;
    uint4 at = (uint4)(index, 0, 0, 0);
    if (index >= across) {
        const uint row = index / across;
        const uint plane = row / shape.y;
        at = (uint4)(index - row * across, row - plane * shape.y, plane % shape.z, plane / shape.z);
    }
    at.x *= span;
    const Item item = {as_int4(at), (int)at.w < shape.w ? min(shape.x - (int)at.x, span) : 0};
    return item;
}
