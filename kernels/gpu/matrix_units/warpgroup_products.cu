// The tensor cores of sm_90a, after copy_engine.cu. The four warps of a warpgroup together multiply
// 64 rows by some columns, over a depth of 16. The factors are F16, or BF16 if that is defined
// as 1.

#if BF16
#define FACTOR "bf16"
#else
#define FACTOR "f16"
#endif

constexpr int GROUP_ROWS = 64, WARP_ROWS = 16, PRODUCT_DEPTH = 16;

// A thread's share of them. For each 8 columns it has two neighbours in row lane / 4 of its warp's,
// from column lane % 4 * 2, and then the same two from 8 rows further down.
template <int COLUMNS> struct Sums {
    float4 quads[COLUMNS / 8];

    // The compiler does not know that a product writes its sums until it has been waited for.
    void hold() {
        unrolled_for (float4 &quad : quads)
            asm volatile("" : "+f"(quad.x), "+f"(quad.y), "+f"(quad.z), "+f"(quad.w)::"memory");
    }
};

// Where one of a quad lies, beside the first of its 8 columns in the warp's first row.
int2 place_in_quad(int i) {
    return int2(lane_id() % 4 * 2 + i % 2, lane_id() / 4 + i / 2 * 8);
}

uint pack_factors(float first, float second) {
    uint word;
    asm("cvt.rn." FACTOR "x2.f32 %0, %1, %2;" : "=r"(word) : "f"(second), "f"(first));
    return word;
}

float widen_factor(ushort bits) {
    return BF16 ? as_float(uint(bits) << 16) : widen_half(bits);
}

// Describes a factor that starts at `start`. Its eights of rows follow one another, and a row goes
// on in the next tile, which lies `tile_bytes` further.
ulong describe(uint start, int tile_bytes) {
    constexpr ulong SWIZZLE_128 = 1, EIGHT_ROWS = 1024;
    return (start & 0x3FFFF) >> 4 | ulong(tile_bytes >> 4) << 16 | (EIGHT_ROWS >> 4) << 32 |
           SWIZZLE_128 << 62;
}

// The `step`th 16 of the depth, in tiles whose rows run along the depth or across it.
template <bool ALONG_DEPTH, int ROWS> ulong factor_at(const Tile<ROWS> *tiles, int step) {
    constexpr int ROW_STEPS = ROW_HALVES / PRODUCT_DEPTH;
    const int bytes = ALONG_DEPTH ? step / ROW_STEPS * sizeof *tiles + step % ROW_STEPS * 32
                                  : step * PRODUCT_DEPTH * sizeof tiles->rows[0];
    return describe(shared_address(tiles), sizeof *tiles) + (bytes >> 4);
}

// Products run behind the threads' backs, in batches that go between these two.
void begin_products() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

void end_products() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int BATCHES_LEFT> void wait_for_products() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(BATCHES_LEFT) : "memory");
}

// An instruction names each sum, so each width has its own text. `a` to `e` are the numbers of the
// operands that follow the sums.
// clang-format off
#define PLACES_64 \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15" \
    ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define PLACES_128 PLACES_64 \
    ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47" \
    ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define PLACES_192 PLACES_128 \
    ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79" \
    ", %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95"
#define PLACES_256 PLACES_192 \
    ", %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111" \
    ", %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
#define QUAD(i) "+f"(sums.quads[i].x), "+f"(sums.quads[i].y), "+f"(sums.quads[i].z), "+f"(sums.quads[i].w)
#define QUADS(i) QUAD(i), QUAD(i + 1), QUAD(i + 2), QUAD(i + 3), QUAD(i + 4), QUAD(i + 5), QUAD(i + 6), QUAD(i + 7)
#define SUMS_64 QUADS(0)
#define SUMS_128 SUMS_64, QUADS(8)
#define SUMS_192 SUMS_128, QUADS(16)
#define SUMS_256 SUMS_192, QUADS(24)
#define PRODUCT(N) "wgmma.mma_async.sync.aligned.m64n" #N "k16.f32." FACTOR "." FACTOR " {" PLACES_##N "}, "

// The first takes both factors from factor_at(), and overwrites the sums unless it `adds`. The
// second takes the left one from two quads of packed sums, and the right one across the depth.
#define PRODUCTS(N, a, b, c, d, e) \
    template <bool LEFT_ALONG_DEPTH, bool RIGHT_ALONG_DEPTH> \
    void multiply(Sums<N> &sums, ulong left, ulong right, bool adds) { \
        asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %" #c ", 0;\n" \
                     PRODUCT(N) "%" #a ", %" #b ", adds, 1, 1, %" #d ", %" #e "; }" \
                     : SUMS_##N \
                     : "l"(left), "l"(right), "r"(int(adds)), "n"(int(!LEFT_ALONG_DEPTH)), \
                       "n"(int(!RIGHT_ALONG_DEPTH))); \
    } \
    void multiply_add(Sums<N> &sums, uint4 left, ulong right) { \
        asm volatile(PRODUCT(N) "{%" #a ", %" #b ", %" #c ", %" #d "}, %" #e ", 1, 1, 1, 1;" \
                     : SUMS_##N \
                     : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "l"(right)); \
    }
PRODUCTS(64, 32, 33, 34, 35, 36)
PRODUCTS(128, 64, 65, 66, 67, 68)
PRODUCTS(192, 96, 97, 98, 99, 100)
PRODUCTS(256, 128, 129, 130, 131, 132)
// clang-format on
