// The ActivationFunctions that are not ramps.
enum { SOFT_RELU = 4, LOGISTIC, TANH, ABS, SQUARE, SQRT, LINEAR, ELU, HARD_SWISH, GELU };

float4 activate(int function, float4 ramp, float a, float b, float4 x) {
    switch (function) {
    case SOFT_RELU:
        return fmax(x, (float4)0) + log(1 + exp(-fabs(x)));
    case LOGISTIC:
        return 1 / (1 + exp(-x));
    case TANH:
        return a - 2 * a / (1 + exp(2 * b * x));
    case ABS:
        return fabs(x);
    case SQUARE:
        return x * x;
    case SQRT:
        return sqrt(x);
    case LINEAR:
        return a * x + b;
    case ELU:
        return select(x, a * (exp(x) - 1), x < 0);
    case HARD_SWISH:
        return x * clamp(x * (1.0F / 6) + 0.5F, (float4)0, (float4)1);
    case GELU:
        return select(x * (0.5F + 0.5F * erf(x * M_SQRT1_2_F)), (float4)0, x < -8);
    default:
        return apply_ramp(ramp, x);
    }
}

// `factors` holds A, B and the scales of src and dst; `zeros` the flip, and their zeros' levels.
kernel void activate_packets(TENSOR(number, dst), TENSOR(const number, src), int4 shape,
                             int function, float4 ramp, float4 factors, int4 zeros) {
    const Item item = packed_item(shape, PACKET);
    Packet packet = load_packet(AT(src, item.at), item.count);
#if U8
    local uchar results[256];
    const int id = get_local_id(0);
    if (id < 256 / 4) {
        const int4 levels = (4 * id + (int4)(0, 1, 2, 3)) ^ zeros.x;
        const float4 x = convert_float4(levels - zeros.y) * factors.z;
        const float4 steps = rint(activate(function, ramp, factors.x, factors.y, x) / factors.w);
        vstore4(convert_uchar4_sat(steps + (float)zeros.z) ^ (uchar)zeros.x, id, results);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < QUADS; i++) {
        const int4 bytes = packet.quads[i];
        packet.quads[i] =
            (int4)(results[bytes.x], results[bytes.y], results[bytes.z], results[bytes.w]);
    }
#else
    for (int i = 0; i < QUADS; i++)
        packet.quads[i] = activate(function, ramp, factors.x, factors.y, packet.quads[i]);
#endif
    store_packet(AT(dst, item.at), item.count, packet);
}
