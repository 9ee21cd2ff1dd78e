// kernels/gpu/layers/softmax_layer.c explains the method.

#if U8
U8_OUTPUT(dst, 0)
U8_INPUT(src, 1)
#define stored(values) ivec4(roundEven(min(values, 255.0)))
#else
REAL_OUTPUT(dst, 0)
REAL_INPUT(src, 1)
#define stored(values) (values)
#endif
layout(location = 2) uniform ivec4 starts;
layout(location = 3) uniform int line_length;
layout(location = 4) uniform int dst_pitch;
layout(location = 5) uniform int src_pitch;
layout(location = 6) uniform int team;
layout(location = 7) uniform float rate;

const uint MINUS_INFINITY = 0xFF800000u;
const float LOWEST = -3.402823466e38;

// A PerLine has a number for each line in a quad.
#if ROWS
#define PerLine float
#define largest_of(quad) max(max(quad.x, quad.y), max(quad.z, quad.w))
#define sum_of(quad) dot(quad, vec4(1.0))
#else
#define PerLine vec4
#define largest_of(quad) (quad)
#define sum_of(quad) (quad)
#endif

// The sum of some of a line's terms, taken relative to the largest of them.
struct Partial {
    PerLine largest, sum;
};

shared Partial partials[LOCAL_X];

vec4 terms(vec4 quad, PerLine largest) {
    return exp2((quad - largest) * rate);
}

Partial merge(Partial a, Partial b) {
    PerLine largest = max(a.largest, b.largest);
    return Partial(largest, a.sum * exp2((a.largest - largest) * rate) +
                                b.sum * exp2((b.largest - largest) * rate));
}

// Missing elements read as minus infinity, whose term is 0.
vec4 load_quad(Place place, int step) {
    int count = count_at(place, step);
    return mix(vec4(uintBitsToFloat(MINUS_INFINITY)),
               vec4(src_load(AT(src, place.start) + step * src_pitch, count)),
               lessThan(ivec4(0, 1, 2, 3), ivec4(count)));
}

void store_quad(Place place, int step, vec4 shares) {
    dst_store(AT(dst, place.start) + step * dst_pitch, count_at(place, step), stored(shares));
}

Partial merge_team(Partial own, Place place) {
    int id = int(gl_LocalInvocationID.x);
    partials[id] = own;
    memoryBarrierShared();
    barrier();
    for (int apart = team / 2; apart > 0; apart /= 2) {
        if (place.member < apart)
            partials[id] = merge(partials[id], partials[id + apart * place.neighbour]);
        memoryBarrierShared();
        barrier();
    }
    return partials[id - place.member * place.neighbour];
}

void main() {
    Place place = find_place(starts, team, line_length, ROWS != 0);
    int first_unheld = place.member + HELD * team;

    vec4 held[HELD];
    Partial own = Partial(PerLine(LOWEST), PerLine(0.0));
    for (int i = 0; i < HELD; i++) {
        held[i] = load_quad(place, place.member + i * team);
        own.largest = max(own.largest, largest_of(held[i]));
    }
    for (int i = 0; i < HELD; i++)
        own.sum += sum_of(terms(held[i], own.largest));
    for (int step = first_unheld; count_at(place, step) > 0; step += team) {
        vec4 quad = load_quad(place, step);
        PerLine largest = max(own.largest, largest_of(quad));
        own.sum = own.sum * exp2((own.largest - largest) * rate) + sum_of(terms(quad, largest));
        own.largest = largest;
    }

    Partial line = merge_team(own, place);
    PerLine factor = float(TOTAL) / line.sum;
    for (int i = 0; i < HELD; i++)
        store_quad(place, place.member + i * team, terms(held[i], line.largest) * factor);
    for (int step = first_unheld; count_at(place, step) > 0; step += team)
        store_quad(place, step, terms(load_quad(place, step), line.largest) * factor);
}
