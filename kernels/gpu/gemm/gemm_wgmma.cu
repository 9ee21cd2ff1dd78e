// A matrix product on sm_90a. The copy engine fetches both factors.

struct Output {
    ushort *first;
    const ushort *addends;
    int stride, addend_stride, columns, rows;
    float alpha, beta;
    static constexpr int step = 1;

    ushort *row(int y) const {
        return y < rows ? first + y * stride : nullptr;
    }

    float finish(float sum, int2 at) const {
        if (!ADDS_C || at.x >= columns || at.y >= rows)
            return alpha * sum;
        return alpha * sum + beta * widen_factor(addends[at.y * addend_stride + at.x]);
    }
};

struct Gemm {
    const TileMap &a;
    int copied_rows; // of a tile; the sums that come from the rest are never stored
    Output first_output;
    int batch_stride, addend_batch_stride;

    struct Fetcher {
        const Gemm &job;
        const int3 corner;
        int k;

        Fetcher(const Gemm &job, int3 corner, int k) : job(job), corner(corner), k(k) {
        }

        void fetch_next(Tile<SIDE> *tiles, Barrier &filled) {
            filled.arrive_expecting(TILE_ROWS / SIDE * job.copied_rows * sizeof tiles->rows[0]);
            unrolled_for (int i = 0; i < TILE_ROWS / SIDE; i++)
                copy_tile(&tiles[i], job.a,
                          in_factor<A_ALONG_DEPTH>(k, corner.y + i * SIDE, corner.z), filled);
            k += SIDE;
        }
    };

    Output output(int batch) const {
        Output own = first_output;
        own.first += batch * batch_stride;
        own.addends += batch * addend_batch_stride;
        return own;
    }
};

PRODUCT_KERNEL gemm_wgmma(TENSOR(ushort, dst), TENSOR(const ushort, c), int columns, int rows,
                          float alpha, float beta, const __grid_constant__ TileMap a,
                          int copied_rows, const __grid_constant__ TileMap b, int4 sizes) {
    if (threadIdx.x == 0)
        prefetch_map(a);
    const Output output = {
        dst + dst_layout.x, c + c_layout.x, dst_layout.y, c_layout.y, columns, rows, alpha, beta};
    run_product(Gemm{a, copied_rows, output, dst_layout.w, c_layout.w}, b, sizes);
}
