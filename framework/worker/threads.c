#include "worker/threads.h"

#include "core/base.h"
#include "worker/arch/arch.h"
#include "worker/cpu.h"
#include "worker/kernel_threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

// Waking a sleeping thread takes longer than many kernels, so threads first spin this long. It
// covers a layer of a network that leaves some of them idle.
enum { SPIN_NS = 2000000, SPINS_FOR_A_READING = 64 };

// What glibc usually gives. Android gives 1 MiB, and musl 128 KiB.
enum { LEAST_STACK_BYTES = 8 << 20 };

// Operations of futex(). musl comes without the header that names them.
enum { WAIT_IN_PROCESS = 128, WAKE_IN_PROCESS = 129 };

// Cores fetch cache lines in pairs.
enum { APART = 128 };

// A count of tasks, which one thread raises and another waits for. The task shares the count's
// cache line, so that one transfer between the cores carries both.
typedef struct {
    _Alignas(APART) atomic_uint count;
    const void *context;
    AssayContextTask *task;
    AssayRange range;
    _Alignas(APART) atomic_uint sleepers;
} Mailbox;

typedef struct {
    Mailbox given, done;
    unsigned tasks; // the caller's copy of given.count
    pid_t id;
} Helper;

static Helper helpers[MAX_THREADS];
static int started = 1; // thread 0 is the caller
static int core_count, callers_core;
static _Alignas(APART) atomic_bool spinning, has_spare_cores;
static _Thread_local bool inside_task;
static _Alignas(APART) uint64_t dispatch_count;
static int64_t *dispatch_time;

pthread_t thread_start(void *(*function)(void *), void *argument, int count) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    size_t usual = 0;
    pthread_attr_getstacksize(&attributes, &usual);
    if (usual < LEAST_STACK_BYTES)
        pthread_attr_setstacksize(&attributes, LEAST_STACK_BYTES);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, function, argument) != 0)
        die("cannot start %d threads: out of memory or of processes", count);
    pthread_attr_destroy(&attributes);
    return thread;
}

static void post(Mailbox *box, unsigned count) {
    atomic_store_explicit(&box->count, count, memory_order_release);
}

// Follows post(). Both sides modify `sleepers`, so either this sees the sleeper, or that sees the
// new count.
static void wake(Mailbox *box) {
    if (atomic_fetch_add(&box->sleepers, 0) > 0)
        syscall(SYS_futex, &box->count, WAKE_IN_PROCESS, 1, NULL, NULL, 0);
}

static bool spin_until(const Mailbox *box, unsigned count) {
    for (int64_t end = 0; spinning && has_spare_cores;) {
        for (int i = 0; i < SPINS_FOR_A_READING; i++) {
            if (box->count == count)
                return true;
            arch_relax();
        }
        const int64_t now = clock_ns();
        end = end ? end : now + SPIN_NS;
        if (now > end)
            break;
    }
    return false;
}

static void await(Mailbox *box, unsigned count) {
    if (spin_until(box, count))
        return;
    box->sleepers++;
    while (box->count != count)
        syscall(SYS_futex, &box->count, WAIT_IN_PROCESS, count - 1, NULL, NULL, 0);
    box->sleepers--;
}

// Its first task is only to start.
static void *help(void *argument) {
    Helper *helper = argument;
    inside_task = true;
    helper->id = gettid();
    for (unsigned tasks = 1;; tasks++) {
        post(&helper->done, tasks);
        wake(&helper->done);
        await(&helper->given, tasks + 1);
        helper->given.task(helper->given.context, helper->given.range);
    }
    return NULL;
}

static void start_helpers(int threads) {
    for (; started < threads; started++) {
        Helper *helper = &helpers[started];
        post(&helper->given, ++helper->tasks);
        pthread_detach(thread_start(help, helper, threads));
        await(&helper->done, helper->tasks);
        callers_core = -1;
        core_count = cpu_count();
    }
    // Spinning threads read this, so a needless store would take it from their caches.
    if (has_spare_cores != (threads <= core_count))
        has_spare_cores = threads <= core_count;
}

// The system may wake a helper on the caller's core, where each spins while the other waits.
static void keep_helpers_apart(void) {
    const int core = sched_getcpu();
    if (core == callers_core || core < 0)
        return;
    callers_core = core;
    cpu_set_t others;
    if (sched_getaffinity(0, sizeof others, &others) != 0)
        return;
    CPU_CLR(core, &others);
    for (int i = 1; i < started; i++)
        sched_setaffinity(helpers[i].id, sizeof others, &others);
}

static void dispatch(int most_threads, int count, AssayContextTask *task, const void *context) {
    const int threads = assay_clamp(count, 1, most_threads);
    if (threads > 1)
        start_helpers(threads);
    if (threads > 1 && spinning && has_spare_cores)
        keep_helpers_apart();
    for (int i = 1; i < threads; i++) {
        Mailbox *box = &helpers[i].given;
        box->context = context;
        box->task = task;
        box->range = assay_share(count, i, threads);
        post(box, ++helpers[i].tasks);
    }
    for (int i = 1; i < threads; i++)
        wake(&helpers[i].given);
    inside_task = true;
    task(context, threads > 1 ? assay_share(count, 0, threads) : (AssayRange){0, count, 0});
    inside_task = false;
    // The answers then travel together.
    for (int i = 1; i < threads; i++)
        __builtin_prefetch(&helpers[i].done);
    for (int i = 1; i < threads; i++)
        await(&helpers[i].done, helpers[i].tasks);
}

void assay_parallel_with(const AssayCall *call, int count, AssayContextTask *task,
                         const void *context) {
    if (inside_task) {
        assay_fail(call, "calls assay_parallel() from inside one of its tasks");
        return;
    }
    dispatch_count++;
    const int64_t start = dispatch_time ? clock_ns() : 0;
    if (count > 0)
        dispatch(call->threads, count, task, context);
    if (dispatch_time)
        *dispatch_time += clock_ns() - start;
}

typedef struct {
    const AssayCall *call;
    AssayTask *task;
} CallTask;

static void run_call_task(const void *context, AssayRange range) {
    const CallTask *bound = context;
    bound->task(bound->call, range);
}

void assay_parallel(const AssayCall *call, int count, AssayTask *task) {
    assay_parallel_with(call, count, run_call_task, &(CallTask){call, task});
}

void threads_run(int threads, AssayContextTask *task, const void *context) {
    // Kernels will run on these helpers too, so they must not be taken for a driver's threads.
    if (threads > started) {
        kernel_code_begin();
        start_helpers(threads);
        kernel_code_end((ThreadOrigin){helpers, threads});
    }
    dispatch(threads, threads, task, context);
}

static void do_nothing(const void *context, AssayRange range) {
    (void)context;
    (void)range;
}

void threads_wake(int threads) {
    dispatch(assay_min(threads, started), threads, do_nothing, NULL);
}

void threads_spin(bool on) {
    spinning = on;
}

bool kernels_have_own_threads(void) {
    return owned_thread_count() > started - 1; // `started` counts the main thread too
}

uint64_t threads_dispatch_count(void) {
    return dispatch_count;
}

void threads_time_dispatches(int64_t *sum) {
    dispatch_time = sum;
}

typedef struct {
    const void *args;
    const AssayTensor *dst, *src;
    AssaySpan *span;
} Mapping;

// Threads take whole pieces of a dense tensor, so that no two write to one cache line.
enum { PIECE = 1024 };

static void map_pieces(const void *context, AssayRange pieces) {
    const Mapping *mapping = context;
    const AssayPoint at = {.x = pieces.first * PIECE};
    const int end = assay_min(pieces.end * PIECE, (int)assay_elements(mapping->dst->shape));
    mapping->span(mapping->args, assay_address(mapping->dst, at), assay_address(mapping->src, at),
                  end - at.x);
}

static void map_rows(const void *context, AssayRange rows) {
    const Mapping *mapping = context;
    for (int row = rows.first; row < rows.end; row++)
        mapping->span(mapping->args, assay_row(mapping->dst, row), assay_row(mapping->src, row),
                      mapping->dst->shape.width);
}

void assay_map_with(const AssayCall *call, const AssayTensor *dst, const AssayTensor *src,
                    AssaySpan *span, const void *context) {
    const Mapping mapping = {context, dst, src, span};
    if (assay_is_dense(dst) && assay_is_dense(src))
        assay_parallel_with(call, assay_ceil_div((int)assay_elements(dst->shape), PIECE),
                            map_pieces, &mapping);
    else
        assay_parallel_with(call, assay_rows(dst->shape), map_rows, &mapping);
}

void assay_map(const AssayCall *call, const AssayTensor *dst, const AssayTensor *src,
               AssaySpan *span) {
    assay_map_with(call, dst, src, span, call->args);
}
