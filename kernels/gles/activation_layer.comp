PACKET_OUTPUT(dst, 0)
PACKET_INPUT(src, 1)
layout(location = 2) uniform ivec4 shape;
layout(location = 3) uniform int function;
layout(location = 4) uniform vec4 ramp;
layout(location = 5) uniform vec4 factors; // A, B, and the scales of src and dst
layout(location = 6) uniform ivec4 zeros;  // the flip, and the levels of their zeros

// The ActivationFunctions that are not ramps.
const int SOFT_RELU = 4, LOGISTIC = 5, TANH = 6, ABS = 7, SQUARE = 8, SQRT = 9, LINEAR = 10,
          ELU = 11, HARD_SWISH = 12, GELU = 13;

// Division by more than 2^126 is not defined.
vec4 logistic(vec4 x) {
    return 1.0 / (1.0 + exp(min(-x, 87.0)));
}

// GLSL has no erf(). kernels/simd/layers/activation_layer.c explains this.
vec4 gelu(vec4 x) {
    vec4 size = min(abs(x), 6.0);
    vec4 power = (-0.000520439353 * size + 0.00739742024) * size - 0.0525611006;
    power = ((power * size - 0.459254771) * size - 1.15109134) * size - 1.0;
    return max(x, 0.0) - size * exp2(power);
}

vec4 activate(vec4 x) {
    float a = factors.x;
    float b = factors.y;
    switch (function) {
    case SOFT_RELU:
        return max(x, 0.0) + log(1.0 + exp(-abs(x)));
    case LOGISTIC:
        return logistic(x);
    case TANH:
        return a * (2.0 * logistic(2.0 * b * x) - 1.0);
    case ABS:
        return abs(x);
    case SQUARE:
        return x * x;
    case SQRT:
        return sqrt(x);
    case LINEAR:
        return a * x + b;
    case ELU:
        return mix(x, a * (exp(x) - 1.0), lessThan(x, vec4(0.0)));
    case HARD_SWISH:
        return x * clamp(x * (1.0 / 6.0) + 0.5, 0.0, 1.0);
    case GELU:
        return gelu(x);
    default:
        break;
    }
    return apply_ramp(ramp, x);
}

#if U8
shared int results[256];
#endif

void main() {
    Item item = packed_item(shape, PACKET);
    Packet packet = src_load_packet(AT(src, item.at), item.count);
#if U8
    int id = int(gl_LocalInvocationID.x);
    if (id < 256 / 4) {
        ivec4 levels = (4 * id + ivec4(0, 1, 2, 3)) ^ zeros.x;
        vec4 steps = roundEven(activate(vec4(levels - zeros.y) * factors.z) / factors.w);
        ivec4 bytes = ivec4(clamp(steps + float(zeros.z), 0.0, 255.0)) ^ zeros.x;
        for (int i = 0; i < 4; i++)
            results[4 * id + i] = bytes[i];
    }
    memoryBarrierShared();
    barrier();
    for (int i = 0; i < QUADS; i++) {
        ivec4 bytes = packet.quads[i];
        packet.quads[i] =
            ivec4(results[bytes.x], results[bytes.y], results[bytes.z], results[bytes.w]);
    }
#else
    for (int i = 0; i < QUADS; i++)
        packet.quads[i] = activate(packet.quads[i]);
#endif
    dst_store_packet(AT(dst, item.at), item.count, packet);
}
