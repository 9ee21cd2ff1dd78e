#include "kernels/common/claims.h"

#include <stdatomic.h>

// Threads after these keep their shares to themselves.
enum { MOST_SHARES = 64 };

typedef struct {
    _Alignas(8) int first;
    int end;
} Unclaimed;

// Only one parallel loop runs at a time, and each leaves these empty. Cores fetch cache lines in
// pairs.
static struct { _Alignas(128) _Atomic Unclaimed items; } shares[MOST_SHARES];

Claims claims_begin(AssayRange range, int threads) {
    if (threads == 1 || range.thread >= MOST_SHARES)
        return (Claims){range};
    const Unclaimed rest = {range.first + 1, range.end};
    atomic_store_explicit(&shares[range.thread].items, rest, memory_order_relaxed);
    return (Claims){{range.first, range.first + 1, range.thread}, assay_min(threads, MOST_SHARES)};
}

static int take(int share, bool from_end) {
    Unclaimed seen = shares[share].items;
    while (seen.first < seen.end) {
        const Unclaimed left = {seen.first + !from_end, seen.end - from_end};
        if (atomic_compare_exchange_weak(&shares[share].items, &seen, left))
            return from_end ? left.end : seen.first;
    }
    return -1;
}

// Or -1 if all are empty.
static int find_fullest(int threads) {
    int fullest = -1;
    for (int share = 0, most = 0; share < threads; share++) {
        const Unclaimed seen = shares[share].items;
        if (seen.end - seen.first > most) {
            most = seen.end - seen.first;
            fullest = share;
        }
    }
    return fullest;
}

int claim_item(Claims *claims) {
    if (claims->unshared.first < claims->unshared.end)
        return claims->unshared.first++;
    int item = claims->threads > 0 ? take(claims->unshared.thread, false) : -1;
    for (int other; item < 0 && (other = find_fullest(claims->threads)) >= 0;)
        item = take(other, true);
    return item;
}
