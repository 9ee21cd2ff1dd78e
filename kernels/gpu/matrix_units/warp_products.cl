// A warp's products of 16x16 matrices on NVIDIA's tensor cores, from sm_80 on, by inline PTX. It
// serves OpenCL and CUDA. The factors are F16, or BF16 if that is defined as 1.

#define SIDE 16
#define WARP 32
#define warp_id() (local_id(0) / WARP)
#define lane_id() (local_id(0) % WARP)

#if BF16
#define PRODUCT "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
#else
#define PRODUCT "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
#endif

#ifdef __CUDA_ARCH__
#define SHARED_ADDRESS(pointer) (uint) __cvta_generic_to_shared(pointer)
#else
#define SHARED_ADDRESS(pointer) (uint)(size_t)(pointer)
#endif

// For each 8 columns, a work-item has two neighbours in row lane / 4, from column lane % 4 * 2, and
// then the same two from 8 rows further down.
struct Sums {
    float4 halves[2];
};

// A matrix is loaded as four squares of 8x8, and each work-item gives the address of a row of one.
// These tell how many eights into the depth and into the lines that square lies.
#define LEFT_SQUARE int2(lane_id() / 16, lane_id() / 8 % 2)
#define RIGHT_SQUARE int2(lane_id() / 8 % 2, lane_id() / 16)

uint4 load_squares(uint address, bool along_depth) {
    uint x, y, z, w;
    if (along_depth)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                     : "r"(address)
                     : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                     : "r"(address)
                     : "memory");
    return uint4(x, y, z, w);
}

float4 multiply_half(uint4 left, uint2 right, float4 sums) {
    float x = sums.x, y = sums.y, z = sums.z, w = sums.w;
    asm volatile(PRODUCT "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(x), "+f"(y), "+f"(z), "+f"(w)
                 : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(right.x), "r"(right.y));
    return float4(x, y, z, w);
}

Sums multiply_add(uint4 left, uint4 right, Sums sums) {
    sums.halves[0] = multiply_half(left, right.xy, sums.halves[0]);
    sums.halves[1] = multiply_half(left, right.zw, sums.halves[1]);
    return sums;
}

// As F32, in rows that are `pitch` packets apart.
void put_sums(local uint4 *first, int pitch, Sums sums) {
    local float2 *own = (local float2 *)(first + lane_id() / 4 * pitch) + lane_id() % 4;
    unrolled_for (int i = 0; i < 2; i++) {
        own[4 * i] = sums.halves[i].xy;
        own[4 * i + 16 * pitch] = sums.halves[i].zw;
    }
}

// Starts a copy of 16 bytes into shared memory. One that is not there is not read, and gives zeros.
void copy_packet(uint address, global const void *packet, bool is_there) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(packet),
                 "r"(is_there ? 16 : 0)
                 : "memory");
}

#define end_batch_of_copies() asm volatile("cp.async.commit_group;" ::: "memory")
#define wait_for_copies(batches_left) \
    asm volatile("cp.async.wait_group %0;" ::"n"(batches_left) : "memory")
