// Attention on sm_90a. A block takes some queries of one head, with a warpgroup for each 64 of
// them, and one more thread fetches the keys and the values a tile at a time. Each warpgroup keeps
// an online softmax. While one works on that, the other has the tensor cores. WIDTH holds a head.

constexpr int SUMMING_WARPS = QUERIES / WARP_ROWS, PANELS = WIDTH / ROW_HALVES;
constexpr float LOG2_E = 1.44269504F;
#define HIDDEN as_float(0xFF800000U)

// The tiles of the keys, or of the values.
struct Ring {
    Tile<KEYS> tiles[STAGES][PANELS];
    Barrier filled[STAGES], emptied[STAGES];

    void fetch(Turn<STAGES> turn, const TileMap &map, int4 at) {
        emptied[turn.place].wait(turn.parity ^ 1);
        filled[turn.place].arrive_expecting(sizeof tiles[0]);
        unrolled_for (int i = 0; i < PANELS; i++)
            copy_tile(&tiles[turn.place][i], map, at + int4(i * ROW_HALVES, 0, 0, 0),
                      filled[turn.place]);
    }

    const Tile<KEYS> *take(Turn<STAGES> turn) {
        filled[turn.place].wait(turn.parity);
        return tiles[turn.place];
    }

    void release(Turn<STAGES> turn) {
        emptied[turn.place].arrive_as_warp();
    }
};

struct Memory {
    Tile<GROUP_ROWS> queries[QUERIES / GROUP_ROWS][PANELS];
    Ring keys, values;
    Staging staging[SUMMING_WARPS];
    Barrier has_queries;
};
static_assert(sizeof(Memory) <= SHARED_BYTES, "the plan counts the same memory");

struct Output {
    ushort *first;
    int stride, columns, rows;
    static constexpr int step = 1;

    ushort *row(int y) const {
        return y < rows ? first + y * stride : nullptr;
    }

    float finish(float sum, int2) const {
        return sum;
    }
};

// What decides the scores besides the products.
struct Sight {
    const ushort *mask;
    int mask_stride, queries, keys, first_sight;
    float scale;

    int keys_of(int query) const {
        return min(first_sight + query, keys);
    }
};

// A thread's two rows of it. Four neighbouring threads share a row, and each has a part of `total`.
struct Softmax {
    float2 greatest = HIDDEN, total = 0;
};

float power_of_2(float exponent) {
    float power;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
    return power;
}

template <class Join> float2 across_rows(float2 part, Join join) {
    unrolled_for (int distance = 1; distance < 4; distance *= 2)
        part = join(part, float2(__shfl_xor_sync(~0U, part.x, distance),
                                 __shfl_xor_sync(~0U, part.y, distance)));
    return part;
}

// `corner` is the first key and the warp's first query. Without a mask the scale can wait.
void finish_scores(Sums<KEYS> &scores, int2 corner, const Sight &sight) {
    if (!HAS_MASK && corner.x + KEYS <= sight.keys_of(corner.y))
        return;
    unrolled_for (int j = 0; j < 4; j++) {
        const int2 first = corner + place_in_quad(j);
        const int query = min(first.y, sight.queries - 1);
        const int seen = sight.keys_of(query) - first.x;
        const ushort *mask = sight.mask + (query * sight.mask_stride + first.x);
        unrolled_for (int i = 0; i < KEYS / 8; i++) {
            float &score = scores.quads[i][j];
            if (HAS_MASK)
                score = score * sight.scale + widen_factor(8 * i < seen ? mask[8 * i] : 0);
            score = 8 * i < seen ? score : HIDDEN;
        }
    }
}

// Turns scores into weights, and returns what the earlier sums must be multiplied by. The maximum
// is subtracted before the scaling, so that no score is too large.
float2 weigh(Sums<KEYS> &scores, Softmax &softmax, float scale) {
    float2 greatest = softmax.greatest;
    unrolled_for (const float4 &quad : scores.quads)
        greatest = fmax(greatest, fmax(quad.xz, quad.yw));
    greatest = across_rows(greatest, [](float2 a, float2 b) { return fmax(a, b); });
    const float2 base = select(greatest, float2(0), greatest == HIDDEN);
    const float2 drop = (softmax.greatest - base) * scale;
    const float2 kept = float2(power_of_2(drop.x), power_of_2(drop.y));
    softmax.greatest = greatest;
    softmax.total *= kept;
    unrolled_for (float4 &quad : scores.quads) {
        unrolled_for (int j = 0; j < 4; j++)
            quad[j] = power_of_2((quad[j] - base[j / 2]) * scale);
        softmax.total += quad.xz + quad.yw;
    }
    return kept;
}

void score(Sums<KEYS> &scores, const Tile<GROUP_ROWS> *queries, const Tile<KEYS> *keys) {
    begin_products();
    unrolled_for (int i = 0; i < WIDTH / PRODUCT_DEPTH; i++)
        multiply<true, true>(scores, factor_at<true>(queries, i), factor_at<true>(keys, i), i > 0);
    end_products();
    wait_for_products<0>();
    scores.hold();
}

void add_values(Sums<WIDTH> &sums, const Sums<KEYS> &weights, const Tile<KEYS> *values) {
    uint4 packed[KEYS / PRODUCT_DEPTH];
    unrolled_for (int i = 0; i < KEYS / 4; i++) {
        const float4 quad = weights.quads[i / 2];
        packed[i / 4][i % 4] = pack_factors(quad[i % 2 * 2], quad[i % 2 * 2 + 1]);
    }
    sums.hold();
    begin_products();
    unrolled_for (int i = 0; i < KEYS / PRODUCT_DEPTH; i++)
        multiply_add(sums, packed[i], factor_at<false>(values, i));
    end_products();
    wait_for_products<0>();
    sums.hold();
}

void scale_rows(Sums<WIDTH> &sums, float2 factors) {
    unrolled_for (float4 &quad : sums.quads)
        quad *= factors.xxyy;
}

void attend(Memory &memory, int first_query, int end, const Sight &sight, const Output &output) {
    const int top = first_query + warp_id() * WARP_ROWS;
    const Tile<GROUP_ROWS> *queries = memory.queries[warp_id() * WARP_ROWS / GROUP_ROWS];
    Sums<WIDTH> sums = {};
    Softmax softmax;
    Turn<STAGES> turn;
    memory.has_queries.wait(0);
    for (int key = 0; key < end; key += KEYS, turn.advance()) {
        Sums<KEYS> scores;
        score(scores, queries, memory.keys.take(turn));
        memory.keys.release(turn);
        finish_scores(scores, int2(key, top), sight);
        scale_rows(sums, weigh(scores, softmax, HAS_MASK ? LOG2_E : LOG2_E * sight.scale));
        add_values(sums, scores, memory.values.take(turn));
        memory.values.release(turn);
    }
    // A query that sees no key gives 0.
    const float2 total = across_rows(softmax.total, [](float2 a, float2 b) { return a + b; });
    scale_rows(sums, select(1.0F / total, float2(0), total == 0));
    store_sums(output, sums, int2(0, top), memory.staging[warp_id()]);
}

// `first` is the place of the block's first query, and `keys_at` that of its head's first key.
void fetch(Memory &memory, const TileMap &q, const TileMap &k, const TileMap &v, int4 first,
           int4 keys_at, int end) {
    memory.has_queries.arrive_expecting(sizeof memory.queries);
    unrolled_for (int group = 0; group < QUERIES / GROUP_ROWS; group++)
        unrolled_for (int i = 0; i < PANELS; i++)
            copy_tile(&memory.queries[group][i], q,
                      first + int4(i * ROW_HALVES, group * GROUP_ROWS, 0, 0), memory.has_queries);
    for (Turn<STAGES> turn; keys_at.y < end; keys_at.y += KEYS, turn.advance()) {
        memory.keys.fetch(turn, k, keys_at);
        memory.values.fetch(turn, v, keys_at);
    }
}

// Blocks take the heads in bands, whose keys the cache can hold. In a band the last queries come
// first, since they may see the most keys.
int4 first_query(int4 size, uint band) {
    const uint tiles = (size.y + QUERIES - 1) / QUERIES;
    const uint first = blockIdx.x / (band * tiles) * band;
    const uint rest = blockIdx.x - first * tiles;
    band = min(band, size.z * size.w - first);
    const uint head = first + rest % band;
    return int4(0, int(tiles - 1 - rest / band) * QUERIES, int(head % size.z), int(head / size.z));
}

kernel __launch_bounds__(LOCAL_X) void attention_wgmma(
    TENSOR(ushort, dst), TENSOR(const ushort, mask), const __grid_constant__ TileMap q,
    const __grid_constant__ TileMap k, const __grid_constant__ TileMap v, int4 size, int keys,
    int shared_heads, int first_sight, int band, float scale) {
    Memory &memory = *reinterpret_cast<Memory *>(block_memory);
    if (threadIdx.x == 0)
        memory.has_queries.start(1);
    if (threadIdx.x < 2 * STAGES) {
        Ring &ring = threadIdx.x < STAGES ? memory.keys : memory.values;
        ring.filled[threadIdx.x % STAGES].start(1);
        ring.emptied[threadIdx.x % STAGES].start(SUMMING_WARPS);
        publish_barriers();
    }
    __syncthreads();
    const int4 first = first_query(size, band);
    const Sight sight = {
        AT(mask, int4(0, 0, 0, first.w)), mask_layout.y, size.y, keys, first_sight, scale};
    const int end = sight.keys_of(first.y + QUERIES - 1);
    if (warp_id() < SUMMING_WARPS)
        attend(memory, first.y, end, sight,
               Output{AT(dst, int4(0, 0, first.zw)), dst_layout.y, size.x, size.y});
    else if (lane_id() == 0)
        fetch(memory, q, k, v, first, int4(0, 0, first.z / shared_heads, first.w), end);
}
