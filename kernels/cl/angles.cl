// The angles of gradients, by the method of kernels/simd/detectors/angles.h.

// atan(t) in turns, for t from -1 to 1.
float4 arctangent(float4 t) {
    const float4 square = t * t;
    float4 sum = -0.00181874889F * square + 0.00826388411F;
    sum = sum * square - 0.018427277F;
    sum = sum * square + 0.0307636485F;
    sum = sum * square - 0.0529325753F;
    return (sum * square + 0.159151062F) * t;
}

// Up to 1, or up to 1/2 if unsigned.
float4 gradient_turns(int4 dx, int4 dy, int is_signed) {
    const float4 across = convert_float4(abs(dx)) + 0x1p-30F;
    const float4 down = convert_float4(abs(dy));
    const float4 to_y_axis = 0.125F + arctangent((across - down) / (across + down));
    const float4 turns = 0.25F + select(-to_y_axis, to_y_axis, dx ^ dy);
    return is_signed ? select(turns, turns + 0.5F, dy) : turns;
}
