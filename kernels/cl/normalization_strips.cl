// A work-item takes a word from each of STRIP rows. Windows reach ACROSS columns and DOWN rows to
// either side. Places outside are clamped and then ignored, so that no load waits on a test.
#define PER_WORD (F16 ? 2 : 1)
#define LINES (STRIP + 2 * DOWN)

// `constants` holds the factor of the squares, Kappa and the exponent.
kernel void normalize_strips(TENSOR(real, dst), TENSOR(const real, src), int4 strips, int height,
                             float4 constants) {
    const Item item = packed_item(strips, PER_WORD);
    if (item.count <= 0)
        return;
    const int top = item.at.y * STRIP;
    global const real *plane = AT(src, (int4)(0, 0, item.at.zw));
#pragma unroll
    for (int x = item.at.x; x < item.at.x + PER_WORD; x++) {
        float centres[LINES], squares[LINES] = {0};
#pragma unroll
        for (int j = 0; j < LINES; j++) {
            const int y = clamp(top + j - DOWN, 0, height - 1);
#pragma unroll
            for (int i = -ACROSS; i <= ACROSS; i++) {
                const int column = clamp(x + i, 0, strips.x - 1);
                const float value = load_real(plane + (y * src_layout.y + column));
                squares[j] += column == x + i && y == top + j - DOWN ? value * value : 0;
                centres[j] = i == 0 ? value : centres[j];
            }
        }
#pragma unroll
        for (int j = 0; j < STRIP; j++) {
            float sum = squares[j];
#pragma unroll
            for (int i = 1; i <= 2 * DOWN; i++)
                sum += squares[j + i];
            const float power = exp2(log2(sum * constants.x + constants.y) * constants.z);
            if (top + j < height && x < strips.x)
                store_real(AT(dst, (int4)(x, top + j, item.at.zw)), centres[j + DOWN] * power);
        }
    }
}
