// Floor, with its work shared among threads in one of several ways. Every entry is correct.
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <stddef.h>
#include <threads.h>

enum { MOST_HELPERS = 8 };

typedef struct {
    float *dst;
    const float *src;
    int first, end;
} Piece;

void alone(float *dst, const float *src, int count);
void forked(float *dst, const float *src, int count, int helpers);
void delegated(float *dst, const float *src, int count, int helpers);
void by_c11(float *dst, const float *src, int count);
void by_openmp(float *dst, const float *src, int count, int team);
void pooled(float *dst, const float *src, int count);

static void *round_down(void *context) {
    const Piece *piece = context;
    for (volatile int i = piece->first; i < piece->end; i++)
        piece->dst[i] = floorf(piece->src[i]);
    return NULL;
}

static Piece part(float *dst, const float *src, int count, int number, int parts) {
    return (Piece){dst, src, count / parts * number,
                   number == parts - 1 ? count : count / parts * (number + 1)};
}

void alone(float *dst, const float *src, int count) {
    round_down(&(Piece){dst, src, 0, count});
}

static void fork_and_join(float *dst, const float *src, int count, int helpers, int parts) {
    pthread_t threads[MOST_HELPERS];
    Piece pieces[MOST_HELPERS];
    for (int i = 0; i < parts; i++) {
        pieces[i] = part(dst, src, count, i, parts);
        if (i < helpers)
            pthread_create(&threads[i], NULL, round_down, &pieces[i]);
        else
            round_down(&pieces[i]);
    }
    for (int i = 0; i < helpers && i < parts; i++)
        pthread_join(threads[i], NULL);
}

void forked(float *dst, const float *src, int count, int helpers) {
    fork_and_join(dst, src, count, helpers, helpers + 1);
}

// The caller only waits.
void delegated(float *dst, const float *src, int count, int helpers) {
    fork_and_join(dst, src, count, helpers, helpers);
}

static int round_down_for_c11(void *piece) {
    return round_down(piece) != NULL;
}

void by_c11(float *dst, const float *src, int count) {
    Piece halves[] = {part(dst, src, count, 0, 2), part(dst, src, count, 1, 2)};
    thrd_t helper;
    thrd_create(&helper, round_down_for_c11, &halves[0]);
    round_down(&halves[1]);
    thrd_join(helper, NULL);
}

#ifdef _OPENMP
#include <omp.h>

// With a team of 0, it takes as many threads as it is given.
void by_openmp(float *dst, const float *src, int count, int team) {
#pragma omp parallel num_threads(team > 0 ? team : omp_get_max_threads())
    {
        Piece piece = part(dst, src, count, omp_get_thread_num(), omp_get_num_threads());
        round_down(&piece);
    }
}
#endif

// A pool of one thread, which starts as the library is loaded. With SPINS, it never sleeps.
#ifdef POOL
static Piece posted;
static sem_t start, done;

static void *serve(void *unused) {
    for (;;) {
        while ((SPINS ? sem_trywait(&start) : sem_wait(&start)) != 0) {
        }
        round_down(&posted);
        sem_post(&done);
    }
    return unused;
}

__attribute__((constructor)) static void start_pool(void) {
    pthread_t thread;
    sem_init(&start, 0, 0);
    sem_init(&done, 0, 0);
    pthread_create(&thread, NULL, serve, NULL);
}

void pooled(float *dst, const float *src, int count) {
    posted = part(dst, src, count, 0, 2);
    sem_post(&start);
    Piece rest = part(dst, src, count, 1, 2);
    round_down(&rest);
    while (sem_wait(&done) != 0) {
    }
}
#endif
