// A convolution as an implicit matrix product on sm_90a. A row of the product is a pixel of the
// output, a column is a channel of one group, and the batches are the groups. The depth runs
// through the taps, and through the packets of a group's channels within each. src is NHWC.

// The column, row and batch of the output's pixel with this number.
int3 pixel_at(uint pixel, int4 size) {
    const uint row = pixel / size.x;
    return int3(int(pixel % size.x), int(row % size.y), int(row / size.y));
}

struct Output {
    ushort *first;
    const float *bias;
    int4 size, steps;
    int columns, step;
    float slope, low, high;

    ushort *row(int pixel) const {
        const int3 at = pixel_at(pixel, size);
        return at.z < size.w ? first + (at.x * steps.x + at.y * steps.y + at.z * steps.w) : nullptr;
    }

    float finish(float sum, int2 at) const {
        sum += __ldg(bias + at.x);
        return fmin(fmax(SLOPES && sum < 0 ? sum * slope : sum, low), high);
    }
};

struct Convolution {
    const TileMap &windows;
    int copied_rows; // of a tile; the sums that come from the rest are never stored
    const ushort *src;
    int4 src_layout, src_size;
    int2 taps, dilation, stride, pad;
    int tap_depth;
    Output first_output;

    // The first tap's column, row and batch for a pixel of the output.
    int3 window_of(int pixel) const {
        const int3 at = pixel_at(pixel, first_output.size);
        return int3(at.xy * stride - pad, at.z);
    }

    // The channel, and the column and the row of the tap, at a depth.
    int3 tap_at(uint k) const {
        const uint tap = k / tap_depth;
        return int3(int(k % tap_depth), int(tap % taps.x), int(tap / taps.x));
    }

#if GATHERS
    // A thread copies the same packet of every so many rows of a stage.
    struct Fetcher {
        static constexpr int ROW_STEP = WARPGROUP / ROW_PACKETS, ROWS = TILE_ROWS / ROW_STEP;
        const Convolution &job;
        const int first_row = threadIdx.x % WARPGROUP / ROW_PACKETS;
        const int packet = threadIdx.x % ROW_PACKETS;
        int k;
        int2 windows[ROWS];
        uint starts[ROWS]; // the index of each, which wraps round if it lies in the padding

        Fetcher(const Convolution &job, int3 corner, int first_k)
            : job(job), k(first_k + 8 * packet) {
            unrolled_for (int i = 0; i < ROWS; i++) {
                const int3 at = job.window_of(corner.y + first_row + i * ROW_STEP);
                windows[i] = int2(at.x, at.z < job.src_size.w ? at.y : job.src_size.y);
                starts[i] = job.src_layout.x + corner.z * job.tap_depth + job.index_of(at.xy) +
                            uint(at.z) * job.src_layout.w;
            }
        }

        void fetch_next(Tile<SIDE> *tiles, Barrier &filled) {
            const int3 tap = job.tap_at(k);
            const int2 reach = tap.yz * job.dilation;
            const uint offset = job.index_of(reach) + tap.x;
            uint4 *place = &tiles->rows[first_row][packet ^ first_row % ROW_PACKETS];
            unrolled_for (int i = 0; i < ROWS; i++) {
                const int2 at = windows[i] + reach;
                const bool is_there = tap.z < job.taps.y && uint(at.x) < uint(job.src_size.x) &&
                                      uint(at.y) < uint(job.src_size.y);
                copy_packet(place + i * ROW_STEP * ROW_PACKETS,
                            job.src + (is_there ? starts[i] + offset : 0), is_there);
            }
            filled.arrive_after_packets();
            k += SIDE;
        }
    };
#else
    // A step lies within one tap, and the copy engine finds that tap's pixels for the whole tile.
    struct Fetcher {
        const Convolution &job;
        const int first_channel;
        const int3 first_window;
        int3 tap;

        Fetcher(const Convolution &job, int3 corner, int k)
            : job(job), first_channel(corner.z * job.tap_depth),
              first_window(job.window_of(corner.y)), tap(job.tap_at(k)) {
        }

        void fetch_next(Tile<SIDE> *tiles, Barrier &filled) {
            filled.arrive_expecting(job.copied_rows * sizeof tiles->rows[0]);
            copy_windows(tiles, job.windows, int4(first_channel + tap.x, first_window),
                         tap.yz * job.dilation, filled);
            tap.x += SIDE;
            if (tap.x == job.tap_depth)
                tap = tap.y + 1 < job.taps.x ? int3(0, tap.y + 1, tap.z) : int3(0, 0, tap.z + 1);
        }
    };
#endif

    uint index_of(int2 pixel) const {
        return uint(pixel.x) * src_layout.y + uint(pixel.y) * src_layout.z;
    }

    Output output(int group) const {
        Output own = first_output;
        own.first += group * own.columns * own.step;
        own.bias += group * own.columns;
        return own;
    }
};

// Sizes and steps are logical. `bias` has a tile's width to spare.
PRODUCT_KERNEL convolution_wgmma(TENSOR(ushort, dst), TENSOR(const ushort, src),
                                 TENSOR(const float, bias), int4 dst_size, int4 dst_steps,
                                 int4 src_size, int4 window, int4 placing, int tap_depth,
                                 int outputs, float slope, float low, float high,
                                 const __grid_constant__ TileMap windows, int copied_rows,
                                 const __grid_constant__ TileMap weights, int4 sizes) {
    if (!GATHERS && threadIdx.x == 0)
        prefetch_map(windows);
    const Output output = {dst + dst_layout.x, bias,  dst_size, dst_steps, outputs,
                           dst_steps.z,        slope, low,      high};
    const Convolution job = {windows,   copied_rows, src,        src_layout, src_size, window.xy,
                             window.zw, placing.xy,  placing.zw, tap_depth,  output};
    run_product(job, weights, sizes);
}
