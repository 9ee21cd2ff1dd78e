// A warp's products of 16x16 matrices on NVIDIA's tensor cores, from sm_80 on, by inline PTX. It
// serves OpenCL and CUDA, after warp_stages.gpu. A matrix in `stages` is named by its first packet.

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

// Each work-item has its share of a matrix.
#define Left uint4
#define Right uint4

// For each 8 columns, two neighbours in row lane / 4, and the same two from 8 rows further down.
struct Sums {
    float4 halves[2];
};

#define warp_id() (local_id(0) / WARP)
#define lane_id() (local_id(0) % WARP)

Sums no_sums() {
    Sums sums;
    sums.halves[0] = sums.halves[1] = float4(0);
    return sums;
}

// Loads four squares of 8x8. Each work-item names a row of one, which lies `line` and `k` eights
// into the matrix.
uint4 load_squares(int first, int pitch, bool along_depth, int line, int k) {
    int row = 8 * (along_depth ? line : k) + lane_id() % 8;
    uint address = SHARED_ADDRESS(&stages[first + row * pitch + (along_depth ? k : line)]);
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

Left load_left(int first) {
    return load_squares(first, A_PITCH, A_ALONG_DEPTH, lane_id() / 8 % 2, lane_id() / 16);
}

Right load_right(int first) {
    return load_squares(first, B_PITCH, B_ALONG_DEPTH, lane_id() / 16, lane_id() / 8 % 2);
}

float4 multiply_half(Left left, uint2 right, float4 sums) {
    float x = sums.x, y = sums.y, z = sums.z, w = sums.w;
    asm volatile(PRODUCT "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(x), "+f"(y), "+f"(z), "+f"(w)
                 : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(right.x), "r"(right.y));
    return float4(x, y, z, w);
}

Sums multiply_add(Left left, Right right, Sums sums) {
    sums.halves[0] = multiply_half(left, right.xy, sums.halves[0]);
    sums.halves[1] = multiply_half(left, right.zw, sums.halves[1]);
    return sums;
}

// As F32, in rows of SUMS_PITCH.
void put_sums(int first, Sums sums) {
    local float2 *row = (local float2 *)&stages[first + lane_id() / 4 * SUMS_PITCH];
    unrolled_for (int i = 0; i < 2; i++) {
        row[4 * i + lane_id() % 4] = sums.halves[i].xy;
        row[4 * i + lane_id() % 4 + 16 * SUMS_PITCH] = sums.halves[i].zw;
    }
}
