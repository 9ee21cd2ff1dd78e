// Stores a warp's rows of sums, after warpgroup_products.cu. An output has these members:
//
//   columns              how many it has
//   row(y)               the address of a row's first element, or null past the last row
//   step                 the elements from one column to the next
//   finish(sum, at)      the value to store; `at` may lie outside the output
//
// STORES_PACKETS is 1 if its rows are made of whole and aligned packets.

// Sums pass through here to be gathered into packets, 64 columns at a time.
struct Staging {
    uint4 rows[WARP_ROWS][ROW_PACKETS];

    uint4 &packet(int row, int i) {
        return rows[row][i ^ row % ROW_PACKETS];
    }
};

// A word for each of the quad's two rows.
template <class Output> uint2 finish_quad(const Output &output, float4 quad, int2 corner) {
    unrolled_for (int i = 0; i < 4; i++)
        quad[i] = output.finish(quad[i], corner + place_in_quad(i));
    return uint2(pack_factors(quad.x, quad.y), pack_factors(quad.z, quad.w));
}

template <class Output, int COLUMNS>
void store_packets(const Output &output, const Sums<COLUMNS> &sums, int2 corner, Staging &staging) {
    constexpr int ROWS_AT_ONCE = WARP / ROW_PACKETS, TURNS = WARP_ROWS / ROWS_AT_ONCE;
    const int lane = lane_id();
    ushort *rows[TURNS];
    unrolled_for (int turn = 0; turn < TURNS; turn++)
        rows[turn] = output.row(corner.y + turn * ROWS_AT_ONCE + lane / ROW_PACKETS);
    unrolled_for (int first = 0; first < COLUMNS / 8; first += ROW_PACKETS) {
        uint2 words[ROW_PACKETS];
        unrolled_for (int i = first; i < first + ROW_PACKETS; i++)
            words[i - first] = finish_quad(output, sums.quads[i], corner + int2(8 * i, 0));
        unrolled_for (int i = 0; i < ROW_PACKETS; i += 2) {
            const uint4 &place = staging.packet(lane % WARP_ROWS, i + lane / WARP_ROWS);
            asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                             shared_address(&place)),
                         "r"(words[i].x), "r"(words[i].y), "r"(words[i + 1].x), "r"(words[i + 1].y)
                         : "memory");
        }
        __syncwarp();
        const int x = corner.x + 8 * (first + lane % ROW_PACKETS);
        unrolled_for (int turn = 0; turn < TURNS; turn++) {
            const uint4 packet =
                staging.packet(turn * ROWS_AT_ONCE + lane / ROW_PACKETS, lane % ROW_PACKETS);
            if (rows[turn] && x < output.columns)
                *reinterpret_cast<uint4 *>(rows[turn] + x) = packet;
        }
        __syncwarp();
    }
}

template <class Output, int COLUMNS>
void store_elements(const Output &output, const Sums<COLUMNS> &sums, int2 corner) {
    ushort *const rows[2] = {output.row(corner.y + place_in_quad(0).y),
                             output.row(corner.y + place_in_quad(2).y)};
    unrolled_for (int i = 0; i < COLUMNS / 8; i++) {
        const uint2 words = finish_quad(output, sums.quads[i], corner + int2(8 * i, 0));
        unrolled_for (int j = 0; j < 4; j++) {
            const int x = corner.x + 8 * i + place_in_quad(j).x;
            if (rows[j / 2] && x < output.columns)
                rows[j / 2][x * output.step] = ushort(words[j / 2] >> j % 2 * 16);
        }
    }
}

// `corner` is the column and the row of the warp's first sum.
template <class Output, int COLUMNS>
void store_sums(const Output &output, const Sums<COLUMNS> &sums, int2 corner, Staging &staging) {
    if constexpr (STORES_PACKETS)
        store_packets(output, sums, corner, staging);
    else
        store_elements(output, sums, corner);
}
