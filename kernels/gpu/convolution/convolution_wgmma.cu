// A convolution as an implicit matrix product on sm_90a. A row of the product is a pixel of the
// output, a column is a channel of one group, and the batches are the groups. The depth runs through
// the taps, and through the packets of a group's channels within each. src is NHWC.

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
        sum += bias[at.x];
        return fmin(fmax(sum < 0 ? sum * slope : sum, low), high);
    }
};

struct Convolution {
    const ushort *src;
    int4 src_layout, src_size;
    int2 taps, dilation, stride, pad;
    int tap_packets;
    Output first_output;

    // A thread copies the same packet of every so many rows of a stage.
    struct Fetcher {
        static constexpr int ROW_STEP = WARPGROUP / ROW_PACKETS, ROWS = TILE_ROWS / ROW_STEP;
        const Convolution &job;
        const int first_row = threadIdx.x % WARPGROUP / ROW_PACKETS;
        const int packet = threadIdx.x % ROW_PACKETS;
        int2 windows[ROWS]; // the place of each one's first tap
        uint starts[ROWS];  // and its index, which wraps round if that lies in the padding

        Fetcher(const Convolution &job, int3 corner) : job(job) {
            const int4 size = job.first_output.size;
            unrolled_for (int i = 0; i < ROWS; i++) {
                const int3 at = pixel_at(corner.y + first_row + i * ROW_STEP, size);
                windows[i] = at.xy * job.stride - job.pad;
                starts[i] = job.src_layout.x + corner.z * job.tap_packets * 8 +
                            job.index_of(windows[i]) + uint(at.z) * job.src_layout.w;
                if (at.z >= size.w)
                    windows[i].y = job.src_size.y;
            }
        }

        void fetch(Tile<SIDE> *tiles, int k, Barrier &filled) const {
            const uint number = k / 8 + packet;
            const uint tap = number / job.tap_packets;
            const int2 cell = int2(int(tap % job.taps.x), int(tap / job.taps.x));
            const int2 reach = cell * job.dilation;
            const uint offset = job.index_of(reach) + number % job.tap_packets * 8;
            uint4 *place = &tiles->rows[first_row][packet ^ first_row % ROW_PACKETS];
            unrolled_for (int i = 0; i < ROWS; i++) {
                const int2 at = windows[i] + reach;
                const bool is_there = cell.y < job.taps.y && uint(at.x) < uint(job.src_size.x) &&
                                      uint(at.y) < uint(job.src_size.y);
                copy_packet(place + i * ROW_STEP * ROW_PACKETS,
                            job.src + (is_there ? starts[i] + offset : 0), is_there);
            }
            filled.arrive_after_packets();
        }
    };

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
                                 int4 src_size, int4 window, int4 placing, int tap_packets,
                                 int outputs, float slope, float low, float high,
                                 const __grid_constant__ TileMap weights, int4 sizes) {
    const Output output = {
        dst + dst_layout.x, bias, dst_size, dst_steps, outputs, dst_steps.z, slope, low, high};
    const Convolution job = {src,        src_layout, src_size,    window.xy, window.zw,
                             placing.xy, placing.zw, tap_packets, output};
    run_product(job, weights, sizes);
}
