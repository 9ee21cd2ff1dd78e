// Compiled before every bundled OpenCL source.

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

// `real` is the storage type: F16 if that is defined as 1, or else F32. Arithmetic is always F32.
#if defined(F16) && F16
#define real half
#define load_real(address) vload_half(0, address)
#define store_real(address, value) vstore_half_rte(value, 0, address)
#define load_aligned_reals(address) vloada_half4(0, address)
#define store_aligned_reals(address, values) vstorea_half4_rte(values, 0, address)
#else
#define real float
#define load_real(address) (*(address))
#define store_real(address, value) (*(address) = (value))
#define load_aligned_reals(address) (*(global const float4 *)(address))
#define store_aligned_reals(address, values) (*(global float4 *)(address) = (values))
#endif

// The first `count` of four elements; the rest read as 0.
float4 load_reals(global const real *address, int count) {
    if (count >= 4 && is_aligned(address, 4 * sizeof(real)))
        return load_aligned_reals(address);
    return (float4)(count > 0 ? load_real(address) : 0, count > 1 ? load_real(address + 1) : 0,
                    count > 2 ? load_real(address + 2) : 0, count > 3 ? load_real(address + 3) : 0);
}

void store_reals(global real *address, int count, float4 values) {
    if (count >= 4 && is_aligned(address, 4 * sizeof(real))) {
        store_aligned_reals(address, values);
        return;
    }
    const float each[4] = {values.x, values.y, values.z, values.w};
    for (int i = 0; i < 4; i++)
        if (i < count)
            store_real(address + i, each[i]);
}
