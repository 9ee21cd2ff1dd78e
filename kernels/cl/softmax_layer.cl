// kernels/gpu/layers/softmax_layer.c explains the method.

#if U8
#define number uchar
#define load_numbers(address, count) convert_float4(load_u8s(address, count))
#define store_numbers(address, count, values) \
    store_u8s(address, count, convert_int4(rint(fmin(values, 255))))
#else
#define number real
#define load_numbers load_reals
#define store_numbers store_reals
#endif

// A PerLine has a number for each line in a quad.
#if ROWS
typedef float PerLine;
PerLine largest_of(float4 quad) {
    return fmax(fmax(quad.x, quad.y), fmax(quad.z, quad.w));
}
PerLine sum_of(float4 quad) {
    return (quad.x + quad.y) + (quad.z + quad.w);
}
#else
typedef float4 PerLine;
PerLine largest_of(float4 quad) {
    return quad;
}
PerLine sum_of(float4 quad) {
    return quad;
}
#endif

// The sum of some of a line's terms, taken relative to the largest of them.
typedef struct {
    PerLine largest, sum;
} Partial;

float4 terms(float4 quad, PerLine largest, float rate) {
    return exp2((quad - largest) * rate);
}

Partial merge(Partial a, Partial b, float rate) {
    const PerLine largest = fmax(a.largest, b.largest);
    const Partial both = {largest, a.sum * exp2((a.largest - largest) * rate) +
                                       b.sum * exp2((b.largest - largest) * rate)};
    return both;
}

// Missing elements read as minus infinity, whose term is 0.
float4 load_quad(global const number *line, int pitch, Place place, int step) {
    const int count = count_at(place, step);
    if (count <= 0)
        return -INFINITY;
    return select((float4)-INFINITY, load_numbers(line + step * pitch, count),
                  (int4)(0, 1, 2, 3) < count);
}

Partial merge_team(local Partial *shared, Partial own, Place place, int team, float rate) {
    const int id = get_local_id(0);
    shared[id] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int apart = team / 2; apart > 0; apart /= 2) {
        if (place.member < apart)
            shared[id] = merge(shared[id], shared[id + apart * place.neighbour], rate);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return shared[id - place.member * place.neighbour];
}

kernel void softmax_lines(TENSOR(number, dst), TENSOR(const number, src), int4 starts, int length,
                          int dst_pitch, int src_pitch, int team, float rate) {
    local Partial shared[LOCAL_X];
    const Place place = find_place(starts, team, length, ROWS);
    global const number *from = AT(src, place.start);
    global number *to = AT(dst, place.start);
    const int first_unheld = place.member + HELD * team;

    float4 held[HELD];
    Partial own = {-FLT_MAX, 0};
    for (int i = 0; i < HELD; i++) {
        held[i] = load_quad(from, src_pitch, place, place.member + i * team);
        own.largest = fmax(own.largest, largest_of(held[i]));
    }
    for (int i = 0; i < HELD; i++)
        own.sum += sum_of(terms(held[i], own.largest, rate));
    for (int step = first_unheld; count_at(place, step) > 0; step += team) {
        const float4 quad = load_quad(from, src_pitch, place, step);
        const PerLine largest = fmax(own.largest, largest_of(quad));
        own.sum =
            own.sum * exp2((own.largest - largest) * rate) + sum_of(terms(quad, largest, rate));
        own.largest = largest;
    }

    const Partial line = merge_team(shared, own, place, team, rate);
    const PerLine factor = (float)TOTAL / line.sum;
    for (int i = 0, step = place.member; i < HELD; i++, step += team)
        if (count_at(place, step) > 0)
            store_numbers(to + step * dst_pitch, count_at(place, step),
                          terms(held[i], line.largest, rate) * factor);
    for (int step = first_unheld; count_at(place, step) > 0; step += team) {
        const float4 quad = load_quad(from, src_pitch, place, step);
        store_numbers(to + step * dst_pitch, count_at(place, step),
                      terms(quad, line.largest, rate) * factor);
    }
}
