// For launches by gpu_gather(), on elements of this SIZE.
TENSOR(READ_WRITE, dst, 0)
TENSOR(readonly, src, 1)
// The bits of a zero and of a one, and a number of columns to leave alone.
layout(location = 2) uniform ivec4 format;

// Sources other than an element's index.
const int ZERO = -1;
const int ONE = -2;

// From an element's index to its word's.
int word_shift() {
    return 2 - SIZE / 2;
}

// In the low bits, with those of its neighbours above them.
uint gathered(int index) {
    uint found = src_words[max(index, 0) >> word_shift()] >> (index & (3 >> SIZE / 2)) * SIZE * 8;
    return mix(found, uint(mix(format.y, format.x, index == ZERO)), index < 0);
}

// Writes the bytes of a word from `first` up to `end`.
void write_bytes(int index, uint word, int first, int end) {
    int count = min(end, 4) - first;
    if (count == 4)
        dst_words[index] = word;
    else if (count > 0)
        dst_words[index] =
            bitfieldInsert(dst_words[index], word >> 8 * first, 8 * first, 8 * count);
}

// Fills the work-item's elements from four sources. Those past its count are not read.
void gather(Item item, ivec4 sources) {
    sources = mix(ivec4(ZERO), sources, lessThan(ivec4(0, 1, 2, 3), ivec4(item.count)));
    uvec4 words =
        uvec4(gathered(sources.x), gathered(sources.y), gathered(sources.z), gathered(sources.w));
    int first = AT(dst, item.at) >> word_shift();
    if (SIZE == 4 && item.count == 4 && (first & 3) == 0) {
        dst_quads[first >> 2] = words;
        return;
    }
    if (SIZE == 2)
        words.xy = (words.xz & 0xFFFFu) | words.yw << 16;
    else if (SIZE == 1)
        words.x = pack_u8s(ivec4(words));
    int bytes = item.count * SIZE;
    write_bytes(first, words.x, item.at.x == 0 ? format.z * SIZE : 0, bytes);
    for (int i = 1; i < 4; i++)
        write_bytes(first + i, words[i], 0, bytes - 4 * i);
}

// The point after `at` in the order of memory. Past the last one, z is too large.
ivec3 next_point(ivec3 at, ivec3 shape) {
    if (++at.x < shape.x)
        return at;
    return at.y + 1 < shape.y ? ivec3(0, at.y + 1, at.z) : ivec3(0, 0, at.z + 1);
}

ivec3 point_at(int place, ivec3 shape) {
    int row = place / shape.x;
    int plane = row / shape.y;
    return ivec3(place - row * shape.x, row - plane * shape.y, plane);
}

bool is_inside(ivec3 at, ivec3 shape) {
    return all(lessThan(uvec3(at), uvec3(shape)));
}
