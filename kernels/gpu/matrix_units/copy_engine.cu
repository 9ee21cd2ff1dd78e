// From sm_90 on: copies into shared memory that run behind the threads' backs, the barriers that
// they complete, and clusters of blocks that reach each other's shared memory.

#define unrolled_for _Pragma("unroll") for

constexpr int WARP = 32, WARPGROUP = 128;

// A tile's rows have 128 bytes. Packet p of row r lies in place p ^ r % 8, so that a column of
// packets meets every bank. That pattern needs the tile to start on 1,024 bytes.
constexpr int ROW_HALVES = 64, ROW_PACKETS = 8;
template <int ROWS> struct alignas(1024) Tile { uint4 rows[ROWS][ROW_PACKETS]; };

struct alignas(64) TileMap {
    char bytes[128];
};

extern __shared__ __align__(1024) char block_memory[];

uint shared_address(const void *pointer) {
    return uint(__cvta_generic_to_shared(pointer));
}

// The same place in another block of the cluster.
uint address_in(int block, const void *pointer) {
    uint address;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(address)
        : "r"(shared_address(pointer)), "r"(block));
    return address;
}

// The shuffle tells the compiler that a whole warp has this value.
int warp_id() {
    return __shfl_sync(~0U, threadIdx.x / WARP, 0);
}

int lane_id() {
    return threadIdx.x % WARP;
}

void arrive_in_cluster() {
    asm volatile("barrier.cluster.arrive;" ::: "memory");
}

// Threads that have ended are not waited for.
void wait_for_cluster() {
    asm volatile("barrier.cluster.wait;" ::: "memory");
}

void store_in(int block, float4 *place, float4 values) {
    asm volatile(
        "st.shared::cluster.v4.f32 [%0], {%1, %2, %3, %4};" ::"r"(address_in(block, place)),
        "f"(values.x), "f"(values.y), "f"(values.z), "f"(values.w)
        : "memory");
}

// A phase ends when all its arrivals, and all the bytes that it was told to expect, have come.
struct Barrier {
    ulong state;

    void start(int arrivals) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)),
                     "r"(arrivals)
                     : "memory");
    }

    // One arrival for the whole warp.
    void arrive_as_warp() {
        if (lane_id() == 0)
            asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this))
                         : "memory");
    }

    void arrive_expecting(int bytes) {
        asm volatile(
            "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
            "r"(bytes)
            : "memory");
    }

    // Once all that this thread has given to copy_packet() is there.
    void arrive_after_packets() {
        asm volatile(
            "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(shared_address(this))
            : "memory");
    }

    // Phases are told apart by their parity. A new barrier acts as if phase 1 had just ended.
    void wait(int parity) {
        asm volatile("{ .reg .pred has_ended;\n"
                     "AGAIN: mbarrier.try_wait.parity.shared::cta.b64 has_ended, [%0], %1;\n"
                     "@!has_ended bra AGAIN; }" ::"r"(shared_address(this)),
                     "r"(parity)
                     : "memory");
    }
};

// Makes new barriers known to the copy engine. The threads must then still meet.
void publish_barriers() {
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

// A place in a ring of buffers, and the parity of the round.
template <int COUNT> struct Turn {
    int place = 0, parity = 0;

    void advance() {
        parity ^= place == COUNT - 1;
        place = place == COUNT - 1 ? 0 : place + 1;
    }
};

void prefetch_map(const TileMap &map) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

// `at` is the tile's first element in the tensor.
void copy_tile(void *tile, const TileMap &map, int4 at, Barrier &barrier) {
    asm volatile("cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3, %4, %5}], [%6];" ::"r"(shared_address(tile)),
                 "l"(&map), "r"(at.x), "r"(at.y), "r"(at.z), "r"(at.w),
                 "r"(shared_address(&barrier))
                 : "memory");
}

// The same from a window map. `at` is the first channel and the first pixel, and each pixel is
// replaced by the one that lies `reach` from it.
void copy_windows(void *tile, const TileMap &map, int4 at, int2 reach, Barrier &barrier) {
    asm volatile(
        "cp.async.bulk.tensor.4d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%2, %3, %4, %5}], [%6], {%7, %8};" ::"r"(shared_address(tile)),
        "l"(&map), "r"(at.x), "r"(at.y), "r"(at.z), "r"(at.w), "r"(shared_address(&barrier)),
        "h"(ushort(reach.x)), "h"(ushort(reach.y))
        : "memory");
}

// It goes through the first cache, since windows overlap. One that is not there is not read, and
// gives zeros.
void copy_packet(uint4 *place, const void *packet, bool is_there) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(place)),
                 "l"(packet), "r"(is_there ? 16 : 0)
                 : "memory");
}

// Tensor cores see what copy_packet() wrote only after this.
void show_packets_to_tensor_cores() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}
