// Compiled before every OpenCL or CUDA source that a launch plan names.

// The two parameters that assay_arg_tensor() fills, and the address of an element (x, y, z, n).
#define TENSOR(type, name) global type *name, int4 name##_layout
#define AT(name, at) (name + element_index(name##_layout, at))

int element_index(int4 layout, int4 at) {
    return layout.x + at.x + at.y * layout.y + at.z * layout.z + at.w * layout.w;
}

// A work-item's share of a row: `count` elements from `at`. It is 0 or less outside the tensor.
typedef struct {
    int4 at;
    int count;
} Item;

// For launches by assay_gpu_launch_rows() and assay_gpu_map().
Item row_item(int4 shape) {
    const int row = get_global_id(2) * get_global_size(1) + get_global_id(1);
    int4 at = (int4)((int)get_global_id(0) * SPAN, row, 0, 0);
    if (row >= shape.y) {
        const int plane = row / shape.y;
        at.yzw = (int3)(row - plane * shape.y, plane % shape.z, plane / shape.z);
    }
    const Item item = {at, at.w < shape.w ? min(shape.x - at.x, SPAN) : 0};
    return item;
}

// Only an access through a vector pointer is sure to be one wide access; vload4() may be four.
bool is_aligned(global const void *address, uint bytes) {
    return ((size_t)address & (bytes - 1)) == 0;
}

#define load_one_float(address) (*(address))
#define store_one_float(address, value) (*(address) = (value))
#define load_aligned_float4(address) (*(global const float4 *)(address))
#define store_aligned_float4(address, values) (*(global float4 *)(address) = (values))
#define load_one_half(address) vload_half(0, address)
#define store_one_half(address, value) vstore_half_rte(value, 0, address)
#define load_aligned_half4(address) vloada_half4(0, address)
#define store_aligned_half4(address, values) vstorea_half4_rte(values, 0, address)

// load_f32s(), store_f16s() and the like take the first `count` of four elements; the rest read as
// 0. Arithmetic is always F32.
#define REAL_ACCESS(name, type)                                         \
    float4 load_##name(global const type *address, int count) {         \
        if (count >= 4 && is_aligned(address, 4 * sizeof(type)))        \
            return load_aligned_##type##4(address);                     \
        return (float4)(count > 0 ? load_one_##type(address) : 0,       \
                        count > 1 ? load_one_##type(address + 1) : 0,   \
                        count > 2 ? load_one_##type(address + 2) : 0,   \
                        count > 3 ? load_one_##type(address + 3) : 0);  \
    }                                                                   \
    void store_##name(global type *address, int count, float4 values) { \
        if (count >= 4 && is_aligned(address, 4 * sizeof(type))) {      \
            store_aligned_##type##4(address, values);                   \
            return;                                                     \
        }                                                               \
        const float each[4] = {values.x, values.y, values.z, values.w}; \
        for (int i = 0; i < 4; i++)                                     \
            if (i < count)                                              \
                store_one_##type(address + i, each[i]);                 \
    }

REAL_ACCESS(f16s, half)
REAL_ACCESS(f32s, float)

// `real` is the storage type: F16 if that is defined as 1, or else F32.
#if defined(F16) && F16
#define real half
#define load_real load_one_half
#define store_real store_one_half
#define load_aligned_reals load_aligned_half4
#define store_aligned_reals store_aligned_half4
#define load_reals load_f16s
#define store_reals store_f16s
#else
#define real float
#define load_real load_one_float
#define store_real store_one_float
#define load_aligned_reals load_aligned_float4
#define store_aligned_reals store_aligned_float4
#define load_reals load_f32s
#define store_reals store_f32s
#endif

// load_u8s(), store_u8s() and the like take the first `count` of four integers, as load_reals() and
// store_reals() do. A store keeps the low bits, so clamp first to saturate.
#define INTEGER_ACCESS(name, type)                                             \
    int4 load_##name(global const type *address, int count) {                  \
        if (count >= 4 && is_aligned(address, 4 * sizeof(type)))               \
            return convert_int4(*(global const type##4 *)address);             \
        return (int4)(count > 0 ? address[0] : 0, count > 1 ? address[1] : 0,  \
                      count > 2 ? address[2] : 0, count > 3 ? address[3] : 0); \
    }                                                                          \
    void store_##name(global type *address, int count, int4 values) {          \
        if (count >= 4 && is_aligned(address, 4 * sizeof(type))) {             \
            *(global type##4 *)address = convert_##type##4(values);            \
            return;                                                            \
        }                                                                      \
        if (count >= 4 && is_aligned(address, 2 * sizeof(type))) {             \
            *(global type##2 *)address = convert_##type##2(values.xy);         \
            *(global type##2 *)(address + 2) = convert_##type##2(values.zw);   \
            return;                                                            \
        }                                                                      \
        if (count >= 4) {                                                      \
            address[0] = values.x;                                             \
            *(global type##2 *)(address + 1) = convert_##type##2(values.yz);   \
            address[3] = values.w;                                             \
            return;                                                            \
        }                                                                      \
        const int each[4] = {values.x, values.y, values.z, values.w};          \
        for (int i = 0; i < 3; i++)                                            \
            if (i < count)                                                     \
                address[i] = each[i];                                          \
    }

INTEGER_ACCESS(u8s, uchar)
INTEGER_ACCESS(s16s, short)
INTEGER_ACCESS(s32s, int)

// Neighbourhoods in a U8 image. A `border` is the value of the pixels outside, or negative if they
// replicate the nearest.

// Four pixels of a row from column x, packed into a word.
uint bordered_word(global const uchar *row, int x, int width, int border) {
    if (x >= 0 && x + 4 <= width && is_aligned(row + x, 4))
        return *(global const uint *)(row + x);
    uint word = 0;
    for (int i = 0; i < 4; i++) {
        const int nearest = clamp(x + i, 0, width - 1);
        word |= (uint)(border >= 0 && nearest != x + i ? border : row[nearest]) << 8 * i;
    }
    return word;
}

// A line is twelve pixels in three words: a work-item's four, and four on either side of them.
// LOAD_LINE() gives the one that lies `down` rows below `at`.
#define LOAD_LINE(name, at, down, shape, border) \
    load_line(name, name##_layout, (at) + (int4)(0, down, 0, 0), shape, border)

uint3 load_line(global const uchar *image, int4 layout, int4 at, int4 shape, int border) {
    const int y = clamp(at.y, 0, shape.y - 1);
    global const uchar *row = image + element_index(layout, (int4)(0, y, at.zw));
    if (border >= 0 && y != at.y)
        return (uint3)((uint)border * 0x01010101U);
    if (at.x >= 4 && at.x + 8 <= shape.x && is_aligned(row + at.x, 4)) {
        global const uint *words = (global const uint *)(row + at.x);
        return (uint3)(words[-1], words[0], words[1]);
    }
    return (uint3)(bordered_word(row, at.x - 4, shape.x, border),
                   bordered_word(row, at.x, shape.x, border),
                   bordered_word(row, at.x + 4, shape.x, border));
}

int line_pixel(uint3 line, int x) {
    return (x < 0 ? line.x : x < 4 ? line.y : line.z) >> 8 * (x & 3) & 0xFF;
}

// The pixels that lie `right` columns, from -4 to 4, to the right of the work-item's four.
int4 line_pixels(uint3 line, int right) {
    return (int4)(line_pixel(line, right), line_pixel(line, right + 1), line_pixel(line, right + 2),
                  line_pixel(line, right + 3));
}
