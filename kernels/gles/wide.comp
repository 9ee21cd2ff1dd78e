// Signed whole numbers of 96 bits, with the low word first. They wrap round.
#define Wide uvec3

Wide wide(int value) {
    return Wide(ivec3(value, value >> 31, value >> 31));
}

bool wide_is_negative(Wide a) {
    return int(a.z) < 0;
}

Wide wide_add(Wide a, Wide b) {
    Wide sum = a + b;
    uint carry = uint(sum.x < a.x);
    return sum + Wide(0u, carry, uint(sum.y < a.y || sum.y + carry < carry));
}

Wide wide_subtract(Wide a, Wide b) {
    return ~wide_add(~a, b);
}

Wide wide_multiply(Wide a, Wide b) {
    uvec3 low, high;
    umulExtended(a.xxy, b.xyx, high, low);
    uint top = a.x * b.z + a.y * b.y + a.z * b.x;
    return wide_add(wide_add(Wide(low.x, high.x, top), Wide(0u, low.y, high.y)),
                    Wide(0u, low.z, high.z));
}

// ab - cd
Wide wide_cross(Wide a, Wide b, Wide c, Wide d) {
    return wide_subtract(wide_multiply(a, b), wide_multiply(c, d));
}

// Within a few ulps.
float wide_to_float(Wide a) {
    const float WORD = 4294967296.0;
    bool is_negative = wide_is_negative(a);
    vec3 words = vec3(is_negative ? wide_subtract(wide(0), a) : a);
    float size = (words.z * WORD + words.y) * WORD + words.x;
    return is_negative ? -size : size;
}

// a / b to the nearest, with halves going up, for a positive b and a result below 2^18 in size. F32
// comes well within 1 of that, and the exact remainder settles it.
int wide_round_quotient(Wide a, Wide b) {
    int guess = int(floor(wide_to_float(a) / wide_to_float(b) + 0.5));
    Wide rest = wide_subtract(wide_add(a, a), wide_multiply(wide(2 * guess - 1), b));
    if (wide_is_negative(rest))
        return guess - 1;
    return wide_is_negative(wide_subtract(rest, wide_add(b, b))) ? guess : guess + 1;
}
