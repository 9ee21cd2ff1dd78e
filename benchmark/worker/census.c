// A thread works for the kernel if it starts during the call, or sleeps before it and runs in it.
// One that never sleeps does so only if that kernel started it. A driver's threads never do.
#include "benchmark/worker/census.h"

#include "core/base.h"
#include "worker/emulation.h"
#include "worker/kernel_threads.h"

#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

// A thread that does less than this part of the busiest one's work has only woken to look round.
// Counts are exact, and the busiest may only have spun, so there this many instructions are enough.
enum { LEAST_PART = 16, ENOUGH_INSTRUCTIONS = 2000 };

// A thread that joins others this soon after it started them has done no work beside them.
enum { AT_ONCE_NS = 1000 };

typedef struct {
    pid_t id;
    int64_t work; // when the census began; at its end, since then
    bool is_own, may_help;
} Account;

static Account accounts[MAX_LISTED_THREADS];
static int account_count;
static int64_t process_at_start;
static atomic_int unjoined, most_unjoined;
static _Atomic int64_t last_start;
static atomic_bool joined_at_once;

void census_note_start(void) {
    unjoined++;
    last_start = clock_ns();
}

// Threads that are never joined may have ended long ago, so only a join takes the count.
void census_note_join(void) {
    const int count = unjoined--;
    if (count > most_unjoined)
        most_unjoined = count;
    if (count == most_unjoined && clock_ns() - last_start < AT_ONCE_NS)
        joined_at_once = true;
}

static bool counts_instructions(void) {
    static int answer = -1;
    if (answer < 0)
        answer = emulation_count(CALLING_THREAD) >= 0;
    return answer;
}

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? now.tv_sec * INT64_C(1000000000) + now.tv_nsec : -1;
}

// Linux numbers a thread's clock in this way. The C library does that only for a pthread_t.
static clockid_t clock_of(pid_t thread) {
    enum { ID_SHIFT = 3, THREAD_RUN_TIME = 6 };
    return (clockid_t)(~(unsigned)thread << ID_SHIFT | THREAD_RUN_TIME);
}

static int64_t work_of(pid_t thread) {
    return counts_instructions() ? emulation_count(thread) : read_clock(clock_of(thread));
}

// The validator's trials give a kernel more threads than the benchmark does, and those may linger.
static bool is_own(const Call *call, ThreadOrigin origin) {
    return origin.owner && origin.given <= call->base.threads &&
           (origin.owner == call->kernel || origin.owner == call->kernel->library);
}

void census_begin(const Call *call) {
    kernel_code_begin();
    const Threads *threads = known_threads();
    account_count = threads->count;
    for (int i = 0; i < account_count; i++) {
        const Thread *thread = &threads->items[i];
        Account *account = &accounts[i];
        *account = (Account){thread->id, .is_own = is_own(call, thread->origin)};
        account->may_help =
            account->is_own || (thread->origin.owner && !thread_is_running(thread->id));
        account->work = work_of(thread->id);
    }
    unjoined = most_unjoined = 0;
    joined_at_once = false;
    if (counts_instructions())
        emulation_count(NEW_THREADS);
    else
        process_at_start = read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

// Returns the work of threads that have no account. By the clocks, that is what is left of the
// process's time. Its span lies within each account's, so nothing is left if there are none.
static int64_t settle_accounts(void) {
    int64_t rest = read_clock(CLOCK_PROCESS_CPUTIME_ID) - process_at_start;
    for (Account *account = accounts; account < accounts + account_count; account++) {
        const int64_t now = work_of(account->id);
        account->work = now > account->work ? now - account->work : 0;
        rest -= account->work;
    }
    return counts_instructions() ? emulation_count(NEW_THREADS) : rest;
}

Census census_end(const Call *call) {
    const int64_t new_work = settle_accounts();
    kernel_code_end((ThreadOrigin){call->kernel, call->base.threads});
    const pid_t caller = gettid();
    int64_t callers_work = 0;
    int64_t busiest = new_work / assay_max(most_unjoined, 1);
    for (const Account *account = accounts; account < accounts + account_count; account++) {
        callers_work = account->id == caller ? account->work : callers_work;
        if ((account->may_help || account->id == caller) && account->work > busiest)
            busiest = account->work;
    }
    // Without /proc no thread has an account, and the caller's own work would pass for new.
    if (account_count == 0)
        return (Census){.threads = 1};
    int others = assay_max(most_unjoined, new_work * LEAST_PART > busiest);
    int64_t others_work = new_work > 0 ? new_work : 0;
    for (const Account *account = accounts; account < accounts + account_count; account++) {
        const bool helped =
            account->may_help && (account->work * LEAST_PART > busiest ||
                                  (counts_instructions() && account->work > ENOUGH_INSTRUCTIONS));
        others += helped;
        others_work += helped || account->is_own ? account->work : 0;
    }
    // A kernel that is given several threads may start as many, and only wait for them itself.
    const bool only_waits =
        call->base.threads > 1 && (joined_at_once || 2 * callers_work * others < others_work);
    return (Census){others + !only_waits, others_work};
}
