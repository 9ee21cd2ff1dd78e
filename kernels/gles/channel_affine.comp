// kernels/gpu/layers/channel_affine.c explains the method.
PACKET_OUTPUT(dst, 0)
PACKET_INPUT(src, 1)
TENSOR(readonly, constants, 2)
layout(location = 3) uniform ivec4 shape;
layout(location = 4) uniform int channels;
layout(location = 5) uniform int run;
layout(location = 6) uniform vec4 ramp;

// The constants of four elements, the first of which is `place` elements into the run of the one at
// the index `first`.
vec4 constants_at(int first, int place) {
    if (run == 1 && ((first + place) & 3) == 0)
        return uintBitsToFloat(constants_quads[(first + place) >> 2]);
    ivec4 places = place + ivec4(0, 1, 2, 3);
    if (places.w < run)
        return vec4(uintBitsToFloat(constants_words[first]));
    if (run > 1)
        places /= run;
    places += first;
    return uintBitsToFloat(uvec4(constants_words[places.x], constants_words[places.y],
                                 constants_words[places.z], constants_words[places.w]));
}

void main() {
    Item item = packed_item(shape, PACKET);
    if (item.count <= 0)
        return;
    Packet packet = src_load_packet(AT(src, item.at), item.count);
    int place = ((item.at.w * shape.z + item.at.z) * shape.y + item.at.y) * shape.x + item.at.x;
    uint runs = uint(place) / uint(run);
    int scales = constants_layout.x + int(runs % uint(channels));
    for (int i = 0; i < QUADS; i++) {
        int within = place - int(runs) * run + 4 * i;
        vec4 scale = constants_at(scales, within);
        vec4 shift = constants_at(scales + constants_layout.y, within);
        packet.quads[i] = apply_ramp(ramp, packet.quads[i] * scale + shift);
    }
    dst_store_packet(AT(dst, item.at), item.count, packet);
}
