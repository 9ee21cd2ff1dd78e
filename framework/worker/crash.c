#include "worker/crash.h"

#include "core/base.h"
#include "worker/arch/arch.h"
#include "worker/buffer.h"
#include "worker/notices.h"

#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { MAX_FRAMES = 24, PATH_SIZE = 1024 };

static const char *volatile context;
static char own_path[PATH_SIZE];
// backtrace(), which musl lacks, and Android before 13. Without it a crash has one frame.
static int (*list_frames)(void **frames, int most);

const char *crash_set_context(const char *text) {
    const char *before = context;
    context = text;
    return before;
}

typedef struct {
    uintptr_t address, base;
    const char *path;
} Module;

static int find_module(struct dl_phdr_info *info, size_t size, void *wanted) {
    (void)size;
    Module *module = wanted;
    for (const Elf64_Phdr *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD &&
            module->address - (info->dlpi_addr + part->p_vaddr) < part->p_memsz) {
            module->base = info->dlpi_addr;
            module->path = info->dlpi_name && *info->dlpi_name ? info->dlpi_name : own_path;
        }
    return module->path != NULL;
}

// The runner finds the symbols, since the heap here may be broken.
static void put_frame(Wire *notice, const char *address) {
    Module module = {(uintptr_t)address};
    if (!dl_iterate_phdr(find_module, &module) || strlen(module.path) >= PATH_SIZE)
        return;
    Dl_info info = {0};
    dladdr(address, &info);
    uint64_t offset = module.address - module.base;
    wire_put_text(notice, module.path);
    wire_put_text(notice, info.dli_sname && strlen(info.dli_sname) < 256 ? info.dli_sname : NULL);
    WIRE(notice, offset);
}

// Calling backtrace() and dladdr() here is a risk worth taking: at worst the report is lost, and
// the runner still sees the worker die or time out.
// NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp)
static void on_signal(int signal_number, siginfo_t *info, void *state) {
    if (signal_number == SIGSEGV && buffers_forgive(info->si_addr))
        return;
    static atomic_flag reporting = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&reporting))
        pause();
    static char room[(MAX_FRAMES + 2) * 2 * PATH_SIZE];
    Wire notice = {.bytes = room, .capacity = sizeof room, .type = NOTICE_CRASH};
    const StrayAccess stray_access = buffers_peek_stray_access();
    wire_put_int(&notice, signal_number);
    void *const fault = arch_program_counter(state);
    if (signal_number == SIGILL)
        wire_raw(&notice, fault, sizeof(uint32_t));
    wire_put_text(&notice, context);
    wire_put_text(&notice, stray_access.buffer ? stray_access.buffer->name : NULL);

    void *frames[MAX_FRAMES];
    const int count = list_frames ? list_frames(frames, MAX_FRAMES) : 0;
    put_frame(&notice, fault);
    bool past_handler = false;
    for (int i = 0; i < count; i++) {
        // A return address lies just after its call.
        if (past_handler)
            put_frame(&notice, (char *)frames[i] - 1);
        past_handler |= frames[i] == fault;
    }
    wire_put_text(&notice, NULL);
    notice_send(&notice);
    _exit(128 + signal_number);
}
// NOLINTEND(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp)

// For an end that no signal brings. It needs no memory.
static void send_cause(const char *cause) {
    static char room[4 * PATH_SIZE];
    Wire notice = {.bytes = room, .capacity = sizeof room, .type = NOTICE_CRASH};
    wire_put_int(&notice, 0);
    wire_put_text(&notice, cause);
    wire_put_text(&notice, context);
    wire_put_text(&notice, NULL);
    wire_put_text(&notice, NULL);
    notice_send(&notice);
}

void crash_with_cause(const char *cause) {
    send_cause(cause);
    _exit(EXIT_CASE_FAILED);
}

static void report_out_of_memory(void) {
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&reported))
        pause();
    send_cause("the worker is out of memory");
}

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define CLANG_SANITIZES_THREADS
#endif
#endif

#if defined(__SANITIZE_THREAD__) || defined(CLANG_SANITIZES_THREADS)
// ThreadSanitizer calls these. A worker that went on after a report would pass the case.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names are its own
const char *__tsan_default_options(void);
void __sanitizer_report_error_summary(const char *summary);

const char *__tsan_default_options(void) {
    return "halt_on_error=1";
}

void __sanitizer_report_error_summary(const char *summary) {
    const char *finding = strstr(summary, "ThreadSanitizer");
    send_cause(finding && strlen(finding) < PATH_SIZE ? finding : "ThreadSanitizer");
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

void crash_handlers_install(void) {
    on_out_of_memory = report_out_of_memory;
    *(void **)&list_frames = dlsym(RTLD_DEFAULT, "backtrace");
    // The first call of backtrace() loads a library, which a handler could not do.
    void *frame;
    if (list_frames)
        list_frames(&frame, 1);
    if (readlink("/proc/self/exe", own_path, sizeof own_path - 1) < 0)
        own_path[0] = '\0';
    static char spare_stack[1 << 17];
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK};
    const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP, SIGFPE};
    for (int i = 0; i < ASSAY_COUNT(signals); i++)
        sigaction(signals[i], &action, NULL);
}
