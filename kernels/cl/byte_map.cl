// Each entry names its kernel, its own argument, and what it makes of a word of four pixels.

#if defined(ENTRY_flip_bits)
#define ENTRY flip_bits
#define SETTING int setting

uint mapped(uint word, SETTING) {
    return word ^ (uint)setting * 0x01010101U;
}
#elif defined(ENTRY_threshold)
#define ENTRY threshold
#define SETTING int4 setting // a ThresholdBand

uint mapped(uint word, SETTING) {
    const uchar4 band = convert_uchar4(setting);
    return as_uint(select(band.wwww, band.zzzz, as_uchar4(word) - band.xxxx <= band.yyyy));
}
#else
#define ENTRY look_up
#define SETTING global const uint *setting // a result for each level

uint mapped(uint word, SETTING) {
    return setting[word & 0xFF] | setting[word >> 8 & 0xFF] << 8 |
           setting[word >> 16 & 0xFF] << 16 | setting[word >> 24] << 24;
}
#endif

kernel void ENTRY(TENSOR(uchar, dst), TENSOR(const uchar, src), SETTING, int4 shape) {
    const Item item = row_item(shape);
    global uchar *to = AT(dst, item.at);
    global const uchar *from = AT(src, item.at);
    if (item.count == SPAN && is_aligned(to, SPAN) && is_aligned(from, SPAN)) {
        const uint4 words = *(global const uint4 *)from;
        *(global uint4 *)to = (uint4)(mapped(words.x, setting), mapped(words.y, setting),
                                      mapped(words.z, setting), mapped(words.w, setting));
        return;
    }
    for (int i = 0; i < item.count; i++)
        to[i] = (uchar)mapped(from[i], setting);
}
