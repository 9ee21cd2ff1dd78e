#include "worker/device/cuda/memory.h"

#include "worker/device/cuda/queue.h"

#include <stdlib.h>

// An index that is wrong by a whole plane should still meet no other buffer.
enum { GUARD_PAGES = 32 };

enum { SMALL_UPLOAD = 64 << 10 };

typedef struct {
    CudaAddress start;
    size_t mapped, guard; // both are 0 for a view
} Region;

// Returns how it went, and leaves nothing mapped if badly.
static CudaResult map_memory(const Region *region, const CudaMemoryKind *kind) {
    CudaMemory memory;
    CudaResult error = cu.MemCreate(&memory, region->mapped, kind, 0);
    if (error)
        return error;
    error = cu.MemMap(region->start, region->mapped, 0, memory, 0);
    cu.MemRelease(memory); // it lasts as long as it is mapped
    if (error)
        return error;
    error = cu.MemSetAccess(region->start, region->mapped,
                            &(CudaAccess){kind->location, CUDA_READ_WRITE}, 1);
    if (error)
        cu.MemUnmap(region->start, region->mapped);
    return error;
}

static void free_addresses(const Region *region) {
    cu.MemAddressFree(region->start - region->guard, region->mapped + 2 * region->guard);
}

void *cuda_create_buffer(size_t size) {
    const CudaMemoryKind kind = {.type = CUDA_PINNED, .location = {CUDA_ON_DEVICE, cuda.id}};
    size_t page = 0;
    if (!cuda_succeeded(cu.MemGetAllocationGranularity(&page, &kind, 0), "a buffer"))
        return NULL;
    Region region = {.mapped = (size + page - 1) / page * page, .guard = GUARD_PAGES * page};
    if (!cuda_succeeded(
            cu.MemAddressReserve(&region.start, region.mapped + 2 * region.guard, 0, 0, 0),
            "a buffer"))
        return NULL;
    region.start += region.guard;
    if (cuda_succeeded(map_memory(&region, &kind), "a buffer"))
        return duplicate(&region, sizeof region);
    free_addresses(&region);
    return NULL;
}

void *cuda_create_view(void *buffer, size_t offset, size_t size) {
    (void)size;
    return duplicate(&(Region){cuda_address(buffer) + offset}, sizeof(Region));
}

void *cuda_create_end_view(void *buffer, size_t size) {
    return cuda_create_view(buffer, ((const Region *)buffer)->mapped - size, size);
}

void cuda_free_buffer(void *buffer) {
    const Region *region = buffer;
    if (region->mapped) {
        cuda_finish();
        cu.MemUnmap(region->start, region->mapped);
        free_addresses(region);
    }
    free(buffer);
}

// The driver may return before the bytes have arrived. A large upload waits for them, so that its
// time is true. A small one does not, since on a shared GPU each wait costs a turn.
void cuda_write_buffer(void *buffer, size_t offset, const void *bytes, size_t size) {
    cuda_flush();
    cuda_succeeded(cu.MemcpyHtoD(cuda_address(buffer) + offset, bytes, size), "an upload");
    if (size > SMALL_UPLOAD)
        cuda_finish();
}

void cuda_read_buffer(void *buffer, size_t offset, void *bytes, size_t size) {
    cuda_flush();
    cuda_succeeded(cu.MemcpyDtoH(bytes, cuda_address(buffer) + offset, size), "a download");
}

uint64_t cuda_address(const void *buffer) {
    return buffer ? ((const Region *)buffer)->start : 0;
}
