// For launches by kernels/gpu/packets.h. A Quad holds four elements.

// An output of 16-bit elements has no view of four words yet.
#define WIDEST_VIEW(name, place)                                           \
    layout(std430, binding = place) writeonly buffer name##_widest_block { \
        uvec4 name##_quads[];                                              \
    };

#if U8
#define QUADS 4
#define Quad ivec4
#define QUAD_INPUT(name, place) U8_INPUT(name, place)
#define QUAD_OUTPUT(name, place) U8_OUTPUT(name, place)
#elif S16
#define QUADS 2
#define Quad ivec4
#define QUAD_INPUT(name, place) S16_INPUT(name, place)
#define QUAD_OUTPUT(name, place) S16_OUTPUT(name, place) WIDEST_VIEW(name, place)
#elif F16
#define QUADS 2
#define Quad vec4
#define QUAD_INPUT(name, place) REAL_INPUT(name, place)
#define QUAD_OUTPUT(name, place) REAL_OUTPUT(name, place) WIDEST_VIEW(name, place)
#else
#define QUADS 1
#define Quad vec4
#define QUAD_INPUT(name, place) REAL_INPUT(name, place)
#define QUAD_OUTPUT(name, place) REAL_OUTPUT(name, place)
#endif

const int PACKET = 4 * QUADS;

struct Packet {
    Quad quads[QUADS];
};

Packet unpack(uvec4 words) {
    Packet packet;
    for (int i = 0; i < QUADS; i++) {
#if U8
        packet.quads[i] = unpack_u8s(words[i]);
#elif S16
        packet.quads[i] = ivec4(unpack_s16s(words[2 * i]), unpack_s16s(words[2 * i + 1]));
#elif F16
        packet.quads[i] = vec4(unpackHalf2x16(words[2 * i]), unpackHalf2x16(words[2 * i + 1]));
#else
        packet.quads[i] = uintBitsToFloat(words);
#endif
    }
    return packet;
}

// Integers keep their low bits.
uvec4 pack(Packet packet) {
#if U8
    return uvec4(pack_u8s(packet.quads[0]), pack_u8s(packet.quads[1]), pack_u8s(packet.quads[2]),
                 pack_u8s(packet.quads[3]));
#elif S16
    return uvec4(pack_s16s(packet.quads[0].xy), pack_s16s(packet.quads[0].zw),
                 pack_s16s(packet.quads[1].xy), pack_s16s(packet.quads[1].zw));
#elif F16
    return uvec4(pack_halves(packet.quads[0]), pack_halves(packet.quads[1]));
#else
    return floatBitsToUint(packet.quads[0]);
#endif
}

// These add name_load_packet() and name_store_packet() to the prelude's functions for quads.
// clang-format off
#define PACKET_INPUT(name, place) \
    QUAD_INPUT(name, place) \
    Packet name##_load_packet(int i, int count) { \
        if (count >= PACKET && (i & (PACKET - 1)) == 0) \
            return unpack(name##_quads[uint(i) / uint(PACKET)]); \
        Packet packet; \
        for (int k = 0; k < QUADS; k++) packet.quads[k] = name##_load(i + 4 * k, count - 4 * k); \
        return packet; \
    }
#define PACKET_OUTPUT(name, place) \
    QUAD_OUTPUT(name, place) \
    void name##_store_packet(int i, int count, Packet packet) { \
        if (count >= PACKET && (i & (PACKET - 1)) == 0) \
            name##_quads[uint(i) / uint(PACKET)] = pack(packet); \
        else \
            for (int k = 0; k < QUADS; k++) \
                name##_store(i + 4 * k, count - 4 * k, packet.quads[k]); \
    }
// clang-format on

Packet packet_of(Quad values) {
    Packet packet;
    for (int i = 0; i < QUADS; i++)
        packet.quads[i] = values;
    return packet;
}

// A tensor that is one long row needs no division.
Item packed_item(ivec4 shape, int span) {
    uint index =
        gl_GlobalInvocationID.y * gl_NumWorkGroups.x * uint(LOCAL_X) + gl_GlobalInvocationID.x;
    uvec3 size = uvec3((shape.x + span - 1) / span, shape.yz);
    ivec4 at = ivec4(index, 0, 0, 0);
    if (index >= size.x) {
        uint row = index / size.x;
        uint plane = row / size.y;
        at = ivec4(index - row * size.x, row - plane * size.y, plane % size.z, plane / size.z);
    }
    at.x *= span;
    return Item(at, at.w < shape.w ? min(shape.x - at.x, span) : 0);
}
