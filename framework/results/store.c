#include "results/store.h"

#include "results/record.h"
#include "results/spool.h"

#include <stdlib.h>

enum { FIRST_SLOT_COUNT = 16, FREE_SLOT = -1 };

typedef struct {
    uint64_t hash; // of the name
    Extent extent;
} Stored;

struct ResultStore {
    LIST_OF(Stored) results;
    int *slots;        // places in that list, as a hash table with linear probing
    size_t slot_count; // a power of two
};

static void index_results(ResultStore *store, size_t slot_count) {
    store->slots = reallocate(store->slots, slot_count, sizeof *store->slots);
    store->slot_count = slot_count;
    for (size_t slot = 0; slot < slot_count; slot++)
        store->slots[slot] = FREE_SLOT;
    for (int place = 0; place < store->results.count; place++) {
        size_t slot = store->results.items[place].hash & (slot_count - 1);
        while (store->slots[slot] != FREE_SLOT)
            slot = (slot + 1) & (slot_count - 1);
        store->slots[slot] = place;
    }
}

ResultStore *store_create(void) {
    ResultStore *store = allocate(1, sizeof *store);
    index_results(store, FIRST_SLOT_COUNT);
    return store;
}

void store_free(ResultStore *store) {
    if (!store)
        return;
    free(store->results.items);
    free(store->slots);
    free(store);
}

int store_count(const ResultStore *store) {
    return store ? store->results.count : 0;
}

static bool has_name(const Stored *stored, const char *name, uint64_t hash) {
    if (stored->hash != hash)
        return false;
    Wire wire = spool_read(stored->extent);
    const bool is_same = text_equal(wire_get_text(&wire), name); // a record starts with its name
    wire_free(&wire);
    return is_same;
}

// The slot that has the name, or else the free one where it belongs.
static int *find_slot(const ResultStore *store, const char *name) {
    const uint64_t hash = hash_text(0, name);
    size_t slot = hash & (store->slot_count - 1);
    while (store->slots[slot] != FREE_SLOT &&
           !has_name(&store->results.items[store->slots[slot]], name, hash))
        slot = (slot + 1) & (store->slot_count - 1);
    return &store->slots[slot];
}

void store_put(ResultStore *store, const Result *result) {
    Wire wire = {0};
    wire_record(&wire, &RESULT_SCHEMA, (Result *)result);
    const Stored stored = {hash_text(0, result->name), spool_write(&wire)};
    wire_free(&wire);
    int *slot = find_slot(store, result->name);
    if (*slot != FREE_SLOT) {
        store->results.items[*slot] = stored;
        return;
    }
    *slot = store->results.count;
    LIST_ADD(store->results, stored);
    if (2 * (size_t)store->results.count > store->slot_count)
        index_results(store, 2 * store->slot_count);
}

bool store_holds(const ResultStore *store, const char *name) {
    return store && *find_slot(store, name) != FREE_SLOT;
}

Result *store_get(const ResultStore *store, int place) {
    Result *result = allocate(1, sizeof *result);
    Wire wire = spool_read(store->results.items[place].extent);
    wire_record(&wire, &RESULT_SCHEMA, result);
    wire_free(&wire);
    return result;
}

Result *store_find(const ResultStore *store, const char *name) {
    const int place = store ? *find_slot(store, name) : FREE_SLOT;
    return place == FREE_SLOT ? NULL : store_get(store, place);
}

bool walk_next(ResultWalk *walk) {
    walk->place += walk->result != NULL;
    result_free(walk->result);
    const bool has_more = walk->place < store_count(walk->store);
    walk->result = has_more ? store_get(walk->store, walk->place) : NULL;
    return has_more;
}
