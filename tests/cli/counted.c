// Floor, followed by a call of the function EXTRA, whose instructions a test then looks for.
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

void round_down(float *dst, const float *src, int count);
void EXTRA(void);
void written_twice(void);
void on_a_deaf_thread(void);
void out_of_a_handler(void);

void round_down(float *dst, const float *src, int count) {
    for (int i = 0; i < count; i++)
        dst[i] = floorf(src[i]);
    EXTRA();
}

// Writes a function that returns `value`, always at one address, and calls it.
static int write_and_call(unsigned value) {
    static uint32_t *code;
    if (!code)
        code = mmap(NULL, 2 * sizeof *code, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    code[0] = 0x52800000 | value << 5; // mov w0, value
    code[1] = 0xD65F03C0;              // ret
    __builtin___clear_cache((char *)code, (char *)(code + 2));
    int (*function)(void);
    memcpy(&function, &code, sizeof function);
    return function();
}

void written_twice(void) {
    if (write_and_call(1) != 1 || write_and_call(2) != 2)
        __builtin_trap();
}

static sem_t start, done;

static void *work_without_signals(void *unused) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    for (;;) {
        sem_wait(&start);
        for (volatile int i = 0; i < 1000000; i++) {
        }
        sem_post(&done);
    }
    return unused;
}

void on_a_deaf_thread(void) {
    static pthread_t thread;
    if (!thread) {
        sem_init(&start, 0, 0);
        sem_init(&done, 0, 0);
        pthread_create(&thread, NULL, work_without_signals, NULL);
    }
    sem_post(&start);
    while (sem_wait(&done) != 0) {
    }
}

static sigjmp_buf before_the_signal;

static void jump_back(int signal_number) {
    siglongjmp(before_the_signal, signal_number); // NOLINT(bugprone-signal-handler,cert-sig30-c)
}

void out_of_a_handler(void) {
    signal(SIGUSR1, jump_back);
    if (!sigsetjmp(before_the_signal, 1))
        raise(SIGUSR1);
}
