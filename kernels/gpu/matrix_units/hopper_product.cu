// The blocking of a matrix product on sm_90a, after store_sums.cu. A block has a warpgroup for each
// 64 rows of its tile, and then the threads that fetch the factors into a ring of stages. It takes
// tile after tile, so the next one's factors arrive while this one's sums are stored.
//
// With SLICES above 1, so many blocks make a cluster. It takes one tile, and each sums a part of
// the depth.
//
// A job has these members:
//
//   Fetcher(job, corner, k)   whose fetch_next(tiles, barrier) copies a step of a, from depth k on,
//                             and arrives at the barrier
//   output(batch)             as store_sums() takes it
//
// If GATHERS is 1, a whole warpgroup copies a by packets. Otherwise one thread copies its tiles.

constexpr int SIDE = ROW_HALVES; // of each tile that is copied, and so the depth of a stage
constexpr int SUMMING_WARPS = TILE_ROWS / WARP_ROWS;

struct Stage {
    Tile<SIDE> a[TILE_ROWS / SIDE], b[TILE_COLUMNS / SIDE];
};

// Each warp's sums meet in the block whose number is the warp's, modulo SLICES.
constexpr int MEETINGS = SLICES > 1 ? (SUMMING_WARPS + SLICES - 1) / SLICES : 0;
typedef float4 Meeting[SLICES][TILE_COLUMNS / 8][WARP];

struct Memory {
    Stage stages[STAGES];
    Staging staging[SUMMING_WARPS];
    Barrier filled[STAGES], emptied[STAGES];
    alignas(16) char meetings[MEETINGS * sizeof(Meeting) + 1];
};
static_assert(sizeof(Memory) <= SHARED_BYTES, "the plan counts the same memory");

// `tiles` counts them across, down and through the batches.
struct Work {
    int3 tiles;
    int steps;

    int first_tile() const {
        return blockIdx.x / SLICES;
    }

    int tile_stride() const {
        return gridDim.x / SLICES;
    }

    int tile_count() const {
        return tiles.x * tiles.y * tiles.z;
    }

    int slice_start(int offset) const {
        return steps * (blockIdx.x % SLICES + offset) / SLICES;
    }

    // The column, row and batch of a tile's first sum. Tiles go column by column through a band of
    // rows, so that those which run together share their factors in the cache.
    int3 corner(uint tile) const {
        constexpr uint BAND = 2048 / TILE_ROWS;
        const uint batch = tile / uint(tiles.x * tiles.y);
        tile -= batch * tiles.x * tiles.y;
        const uint top = tile / (BAND * tiles.x) * BAND;
        tile -= top * tiles.x;
        const uint height = min(BAND, tiles.y - top);
        const int row = top + tile % height;
        return int3(int(tile / height) * TILE_COLUMNS, row * TILE_ROWS, int(batch));
    }
};

// Where a factor stores the element at a depth along one of its lines.
template <bool ALONG_DEPTH> int4 in_factor(int k, int line, int batch) {
    return ALONG_DEPTH ? int4(k, line, 0, batch) : int4(line, k, 0, batch);
}

void fetch_b(Stage &stage, const TileMap &b, int3 corner, int k, Barrier &filled) {
    filled.arrive_expecting(sizeof stage.b);
    unrolled_for (int i = 0; i < TILE_COLUMNS / SIDE; i++)
        copy_tile(&stage.b[i], b, in_factor<B_ALONG_DEPTH>(k, corner.x + i * SIDE, corner.z),
                  filled);
}

template <class Job> void fetch_tiles(const Job &job, const TileMap &b, Work work, Memory &memory) {
    Turn<STAGES> turn;
    for (int tile = work.first_tile(); tile < work.tile_count(); tile += work.tile_stride()) {
        const int3 corner = work.corner(tile);
        typename Job::Fetcher fetcher(job, corner, work.slice_start(0) * SIDE);
        for (int step = work.slice_start(0); step < work.slice_start(1); step++, turn.advance()) {
            Stage &stage = memory.stages[turn.place];
            memory.emptied[turn.place].wait(turn.parity ^ 1);
            if (threadIdx.x == SUMMING_WARPS * WARP)
                fetch_b(stage, b, corner, step * SIDE, memory.filled[turn.place]);
            fetcher.fetch_next(stage.a, memory.filled[turn.place]);
        }
    }
    // A thread must not end while its copies are under way.
    if (GATHERS)
        asm volatile("cp.async.wait_all;" ::: "memory");
}

void sum_slice(Sums<TILE_COLUMNS> &sums, int steps, Turn<STAGES> &turn, Memory &memory) {
    const int group = warp_id() * WARP_ROWS / GROUP_ROWS;
    int earlier = 0;
    for (int step = 0; step < steps; step++, turn.advance()) {
        const Stage &stage = memory.stages[turn.place];
        memory.filled[turn.place].wait(turn.parity);
        if (GATHERS)
            show_packets_to_tensor_cores();
        begin_products();
        unrolled_for (int i = 0; i < SIDE / PRODUCT_DEPTH; i++)
            multiply<A_ALONG_DEPTH, B_ALONG_DEPTH>(
                sums, factor_at<A_ALONG_DEPTH>(&stage.a[group], i),
                factor_at<B_ALONG_DEPTH>(stage.b, i), step + i > 0);
        end_products();
        // The tensor cores keep busy with this step while the one before is given back.
        wait_for_products<1>();
        if (step > 0)
            memory.emptied[earlier].arrive_as_warp();
        earlier = turn.place;
    }
    wait_for_products<0>();
    sums.hold();
    memory.emptied[earlier].arrive_as_warp();
}

// Returns whether this warp now has the whole sums. They are added in one order, whoever is first.
bool add_slices(Sums<TILE_COLUMNS> &sums, Memory &memory) {
    const int own = blockIdx.x % SLICES;
    const int host = warp_id() % SLICES;
    Meeting &meeting = reinterpret_cast<Meeting *>(memory.meetings)[warp_id() / SLICES];
    wait_for_cluster(); // all its blocks have started
    unrolled_for (int i = 0; i < TILE_COLUMNS / 8; i++)
        if (own != host)
            store_in(host, &meeting[own][i][lane_id()], sums.quads[i]);
    arrive_in_cluster();
    wait_for_cluster();
    if (own != host)
        return false;
    unrolled_for (int other = 1; other < SLICES; other++)
        unrolled_for (int i = 0; i < TILE_COLUMNS / 8; i++)
            sums.quads[i] += meeting[(own + other) % SLICES][i][lane_id()];
    return true;
}

template <class Job> void sum_tiles(const Job &job, Work work, Memory &memory) {
    Turn<STAGES> turn;
    for (int tile = work.first_tile(); tile < work.tile_count(); tile += work.tile_stride()) {
        const int3 corner = work.corner(tile);
        Sums<TILE_COLUMNS> sums;
        sum_slice(sums, work.slice_start(1) - work.slice_start(0), turn, memory);
        if (SLICES == 1 || add_slices(sums, memory))
            store_sums(job.output(corner.z), sums, int2(corner.x, corner.y + warp_id() * WARP_ROWS),
                       memory.staging[warp_id()]);
    }
}

template <class Job> void run_product(const Job &job, const TileMap &b, int4 sizes) {
    Memory &memory = *reinterpret_cast<Memory *>(block_memory);
    const Work work = {sizes.xyz, sizes.w};
    if (threadIdx.x == SUMMING_WARPS * WARP)
        prefetch_map(b);
    if (threadIdx.x < STAGES) {
        memory.filled[threadIdx.x].start(1 + (GATHERS ? WARPGROUP : 1));
        memory.emptied[threadIdx.x].start(SUMMING_WARPS);
        publish_barriers();
    }
    __syncthreads();
    if (SLICES > 1)
        arrive_in_cluster();
    if (warp_id() < SUMMING_WARPS)
        sum_tiles(job, work, memory);
    else if (GATHERS || lane_id() == 0)
        fetch_tiles(job, b, work, memory);
}

#if SLICES > 1
#define PRODUCT_KERNEL kernel __launch_bounds__(LOCAL_X, BLOCKS) __cluster_dims__(SLICES) void
#else
#define PRODUCT_KERNEL kernel __launch_bounds__(LOCAL_X, BLOCKS) void
#endif
