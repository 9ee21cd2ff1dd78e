// Floor on threads of its own.
#include "bugs.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { PIECE = 64, LEAST_FOR_A_THREAD = 4096 };

static void floor_part(const float *src, float *dst, int first, int end) {
    static volatile float shared[PIECE];
    volatile float own[PIECE];
    volatile float *staged = BUG == STATIC_SCRATCH ? shared : own;
    for (; first < end; first += PIECE) {
        for (int i = 0; i < PIECE && first + i < end; i++)
            staged[i] = floorf(src[first + i]);
        for (int i = 0; i < PIECE && first + i < end; i++)
            dst[first + i] = staged[i];
    }
}

#ifdef _OPENMP
// The header comes with each compiler's own OpenMP, which the linter may lack.
int omp_get_num_threads(void);
int omp_get_thread_num(void);

void by_openmp(int count, const float *src, float *dst) {
#pragma omp parallel
    {
        const long threads = omp_get_num_threads();
        const long parts = BUG == ODD_THREADS && threads > 1 ? threads + threads % 2 : threads;
        const int thread = omp_get_thread_num();
        floor_part(src, dst, (int)((long)count * thread / parts),
                   (int)(count * (thread + 1L) / parts));
        if (thread == 0 && count == 1)
            fprintf(stderr, "a team of %ld\n", threads);
    }
}
#endif

typedef struct {
    const float *src;
    float *dst;
    int first, end;
} Part;

static void *help(void *argument) {
    const Part part = *(Part *)argument;
    if (BUG == UNJOINED)
        usleep(200); // so that it is late even where a new thread runs first
    floor_part(part.src, part.dst, part.first, part.end);
    return NULL;
}

void by_a_helper(int count, const float *src, float *dst) {
    static Part part;
    part = (Part){src, dst, count < LEAST_FOR_A_THREAD ? count : count - 8, count};
    floor_part(src, dst, 0, part.first);
    pthread_t helper;
    if (part.first == count || pthread_create(&helper, NULL, help, &part) != 0)
        floor_part(src, dst, part.first, count);
    else if (BUG == UNJOINED)
        pthread_detach(helper);
    else
        pthread_join(helper, NULL);
}

#ifdef IN_PLUGIN
#include "reference/floor.h"

#include <assay/assay.h>

static void floor_share(const AssayCall *call, AssayRange range) {
    const Floor *op = call->args;
    floor_part(op->src.data, op->dst.data, range.first, range.end);
}

static void run(const AssayCall *call) {
    const Floor *op = call->args;
    assay_parallel(call, (int)assay_elements(op->shape), floor_share);
}

ASSAY_KERNELS({"Floor", "CPU", "pooled", .run = run, .supports = "DataType == F32", .dense = true})
#endif
