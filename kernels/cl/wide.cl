// Signed whole numbers of 96 bits, with the low word first. They wrap round.
typedef uint3 Wide;

Wide wide(int value) {
    return (Wide)((uint)value, (uint)(value >> 31), (uint)(value >> 31));
}

bool wide_is_negative(Wide a) {
    return (int)a.z < 0;
}

Wide wide_add(Wide a, Wide b) {
    const Wide sum = a + b;
    // Oclgrind makes 255 of a true lane that is converted, but not of one that selects.
    const uint3 carries = select((uint3)(0), (uint3)(1), sum < a);
    return sum + (Wide)(0U, carries.x, carries.y | (sum.y == UINT_MAX ? carries.x : 0U));
}

Wide wide_subtract(Wide a, Wide b) {
    return ~wide_add(~a, b);
}

Wide wide_multiply(Wide a, Wide b) {
    const uint3 low = a.xxy * b.xyx;
    const uint3 high = mul_hi(a.xxy, b.xyx);
    const uint top = a.x * b.z + a.y * b.y + a.z * b.x;
    return wide_add(wide_add((Wide)(low.x, high.x, top), (Wide)(0U, low.y, high.y)),
                    (Wide)(0U, low.z, high.z));
}

// ab - cd
Wide wide_cross(Wide a, Wide b, Wide c, Wide d) {
    return wide_subtract(wide_multiply(a, b), wide_multiply(c, d));
}

// Within a few ulps.
float wide_to_float(Wide a) {
    const bool is_negative = wide_is_negative(a);
    const float3 words = convert_float3(is_negative ? wide_subtract(wide(0), a) : a);
    const float size = (words.z * 0x1p32F + words.y) * 0x1p32F + words.x;
    return is_negative ? -size : size;
}

// a / b to the nearest, with halves going up, for a positive b and a result below 2^18 in size. F32
// comes well within 1 of that, and the exact remainder settles it.
int wide_round_quotient(Wide a, Wide b) {
    const int guess = (int)floor(wide_to_float(a) / wide_to_float(b) + 0.5F);
    const Wide rest = wide_subtract(wide_add(a, a), wide_multiply(wide(2 * guess - 1), b));
    if (wide_is_negative(rest))
        return guess - 1;
    return wide_is_negative(wide_subtract(rest, wide_add(b, b))) ? guess : guess + 1;
}
