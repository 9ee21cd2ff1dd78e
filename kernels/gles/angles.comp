// The angles of gradients, by the method of kernels/simd/detectors/angles.h. GLSL's own atan() has
// no stated accuracy.

// atan(t) in turns, for t from -1 to 1.
vec4 arctangent(vec4 t) {
    vec4 square = t * t;
    vec4 sum = -0.00181874889 * square + 0.00826388411;
    sum = sum * square - 0.018427277;
    sum = sum * square + 0.0307636485;
    sum = sum * square - 0.0529325753;
    return (sum * square + 0.159151062) * t;
}

// Up to 1, or up to 1/2 if unsigned.
vec4 gradient_turns(ivec4 dx, ivec4 dy, int is_signed) {
    vec4 across = max(vec4(abs(dx)), 1e-9);
    vec4 down = vec4(abs(dy));
    vec4 to_y_axis = 0.125 + arctangent((across - down) / (across + down));
    vec4 turns = 0.25 + mix(-to_y_axis, to_y_axis, lessThan(dx ^ dy, ivec4(0)));
    return is_signed != 0 ? mix(turns, turns + 0.5, lessThan(dy, ivec4(0))) : turns;
}
