#include "worker/device/cuda/queue.h"

#include "worker/device/cuda/sanitizer.h"
#include "worker/problem.h"

#include <stdlib.h>

enum { MAX_GRAPHS = 64 };

typedef struct {
    const CudaLaunch *launch;
    int stamp; // its place, or -1
} Command;

typedef struct {
    uint64_t key;
    CudaHandle runnable;
} Graph;

static enum { UNTIMED, HOLDING, SENDING } mode;
static Command *held;
static int held_count;

static CudaHandle starts[MAX_STAMPS], ends[MAX_STAMPS];
static const char *stamp_names[MAX_STAMPS];
static int stamp_count;

// A kernel's samples repeat the same few batches.
static Graph graphs[MAX_GRAPHS];
static int graph_count;

static void send(Command command, unsigned event_flags) {
    const CudaLaunch *launch = command.launch;
    if (command.stamp >= 0)
        cu.EventRecordWithFlags(starts[command.stamp], cuda.stream, event_flags);
    if (launch->step)
        launch->step(launch->call);
    else
        cuda_succeeded(cu.LaunchKernel(launch->function, launch->grid[0], launch->grid[1],
                                       launch->grid[2], launch->block[0], launch->block[1],
                                       launch->block[2], launch->shared_bytes, cuda.stream,
                                       launch->arguments, NULL),
                       "the launch");
    if (command.stamp >= 0)
        cu.EventRecordWithFlags(ends[command.stamp], cuda.stream, event_flags);
}

// When they run out, the last stamp still marks the end.
static int take_stamp(const char *name) {
    stamp_count = assay_min(stamp_count + 1, MAX_STAMPS);
    const int stamp = stamp_count - 1;
    if (!starts[stamp]) {
        cuda_succeeded(cu.EventCreate(&starts[stamp], 0), "an event");
        cuda_succeeded(cu.EventCreate(&ends[stamp], 0), "an event");
    }
    stamp_names[stamp] = name;
    return stamp;
}

void cuda_enqueue(const CudaLaunch *launch, bool stamped) {
    const Command command = {launch, stamped && mode != UNTIMED ? take_stamp(launch->name) : -1};
    if (mode == HOLDING)
        APPEND(held, held_count, command);
    else
        send(command, 0);
}

static void drop_held(void) {
    free(held);
    held = NULL;
    held_count = 0;
}

// Once the host has taken part in a span, a graph's making could no longer be left out of its time.
void cuda_flush(void) {
    for (int i = 0; i < held_count; i++)
        send(held[i], 0);
    drop_held();
    mode = mode == HOLDING ? SENDING : mode;
}

void cuda_finish(void) {
    cuda_flush();
    const CudaResult error = cu.CtxSynchronize();
    char *report = error ? NULL : sanitizer_take_report();
    if (report)
        problem_report(STATUS_FAILED, "%s", report);
    free(report);
    cuda_succeeded(error, "to finish the work");
}

void cuda_forget_graphs(void) {
    while (graph_count > 0)
        cu.GraphExecDestroy(graphs[--graph_count].runnable);
}

static CudaHandle make_graph(void) {
    CudaHandle graph = NULL;
    CudaHandle runnable = NULL;
    if (!cuda_succeeded(cu.StreamBeginCapture(cuda.stream, CUDA_CAPTURE_THIS_THREAD), "a graph"))
        return NULL;
    for (int i = 0; i < held_count; i++)
        send(held[i], CUDA_EVENT_OUTSIDE_GRAPH);
    if (!cuda_succeeded(cu.StreamEndCapture(cuda.stream, &graph), "a graph"))
        return NULL;
    if (cuda_succeeded(cu.GraphInstantiateWithFlags(&runnable, graph, 0), "a graph"))
        cuda_succeeded(cu.GraphUpload(runnable, cuda.stream), "a graph");
    cu.GraphDestroy(graph);
    cuda_succeeded(cu.CtxSynchronize(), "a graph");
    return runnable;
}

static CudaHandle find_graph(void) {
    uint64_t key = 0;
    for (int i = 0; i < held_count; i++) {
        const uint64_t words[] = {(uintptr_t)held[i].launch, (uint64_t)held[i].stamp};
        key = hash_bytes(key, words, sizeof words);
    }
    for (int i = 0; i < graph_count; i++)
        if (graphs[i].key == key)
            return graphs[i].runnable;
    if (graph_count == MAX_GRAPHS)
        cuda_forget_graphs();
    CudaHandle runnable = make_graph();
    if (runnable)
        graphs[graph_count++] = (Graph){key, runnable};
    return runnable;
}

void cuda_start_timer(void) {
    mode = HOLDING;
    stamp_count = 0;
}

static int64_t time_of(CudaHandle event) {
    float milliseconds = 0;
    cuda_succeeded(cu.EventElapsedTime(&milliseconds, starts[0], event), "a timer");
    return (int64_t)(1e6 * (double)milliseconds);
}

int cuda_stop_timer(Stamp stamps[MAX_STAMPS]) {
    if (held_count > 0) {
        const int64_t start = clock_ns();
        CudaHandle graph = find_graph();
        drop_held();
        cuda.device->setup_ns += clock_ns() - start;
        if (graph)
            cuda_succeeded(cu.GraphLaunch(graph, cuda.stream), "the launches");
    }
    cuda_finish();
    mode = UNTIMED;
    for (int i = 0; i < stamp_count && !problem_pending(); i++)
        stamps[i] = (Stamp){stamp_names[i], time_of(starts[i]), time_of(ends[i])};
    return problem_pending() ? 0 : stamp_count;
}
