// kernels/gpu/layers/channel_affine.c explains the method.

// The constants of four elements, the first of which is `place` elements into the run of row[0].
float4 constants_at(global const float *row, uint run, uint place) {
    if (run == 1 && is_aligned(row + place, 16))
        return *(global const float4 *)(row + place);
    const uint4 places = place + (uint4)(0, 1, 2, 3);
    if (places.w < run)
        return row[0];
    const uint4 ahead = run == 1 ? places : places / run;
    return (float4)(row[ahead.x], row[ahead.y], row[ahead.z], row[ahead.w]);
}

kernel void map_channels(TENSOR(real, dst), TENSOR(const real, src), TENSOR(const float, constants),
                         int4 shape, int channels, int run, float4 ramp) {
    const Item item = packed_item(shape, PACKET);
    if (item.count <= 0)
        return;
    Packet packet = load_packet(AT(src, item.at), item.count);
    const uint place =
        ((item.at.w * shape.z + item.at.z) * shape.y + item.at.y) * shape.x + item.at.x;
    const uint runs = place / run;
    global const float *scales = constants + constants_layout.x + runs % channels;
    for (int i = 0; i < QUADS; i++) {
        const uint within = place - runs * run + 4 * i;
        const float4 scale = constants_at(scales, run, within);
        const float4 shift = constants_at(scales + constants_layout.y, run, within);
        packet.quads[i] = apply_ramp(ramp, packet.quads[i] * scale + shift);
    }
    store_packet(AT(dst, item.at), item.count, packet);
}
