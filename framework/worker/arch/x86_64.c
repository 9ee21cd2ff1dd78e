#include "worker/arch/arch.h"

#include "core/base.h"
#include "core/cpu_features.h"

#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <x86intrin.h>

enum { CACHE_LINE = 64 };
enum { STATUS_BITS = 0x3F, DIRECTION_FLAG = 0x400, ALL_EMPTY = 0xFFFF };
enum { SET_XMM = 1, SET_YMM, SET_ZMM };

const int WHOLE_REGISTERS = 6;
const char SAVED_REGISTERS[] = "rbx rbp r12 r13 r14 r15";

// The register state that the system saves. Linux saves the tiles only for a process that asks.
static unsigned usable_state(void) {
    enum { REQUEST_PERMISSION = 0x1023, TILE_DATA = 18 };
    unsigned words[4] = {0};
    __get_cpuid(1, &words[CPUID_EAX], &words[CPUID_EBX], &words[CPUID_ECX], &words[CPUID_EDX]);
    unsigned state = 0;
    if (words[CPUID_ECX] & bit_OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(state) : "c"(0) : "edx");
    if ((state & SAVES_TILES) && syscall(SYS_arch_prctl, REQUEST_PERMISSION, TILE_DATA) != 0)
        state &= ~(unsigned)SAVES_TILES;
    return state;
}

void arch_request_registers(void) {
    usable_state();
}

char *arch_features(void) {
    const unsigned state = usable_state();
    char *features = text_copy("");
    unsigned words[4];
    for (const X86Feature *at = X86_FEATURES; at->name; at++) {
        // CPUID is slow under a hypervisor, and the table is in the order of the leaves.
        const bool is_new =
            at == X86_FEATURES || at->leaf != at[-1].leaf || at->subleaf != at[-1].subleaf;
        if (is_new && !__get_cpuid_count(at->leaf, at->subleaf, &words[CPUID_EAX],
                                         &words[CPUID_EBX], &words[CPUID_ECX], &words[CPUID_EDX]))
            memset(words, 0, sizeof words);
        if ((state & at->state) == at->state && (words[at->word] >> at->bit & 1))
            text_append(&features, " ", "%s", at->name);
    }
    return features;
}

// Whether or not the user has hidden it.
static bool has_feature(const char *name) {
    static char *present;
    if (!present)
        present = arch_features();
    return find_word(present, name) >= 0;
}

int arch_scalable_vector_bits(void) {
    return 0;
}

int arch_streaming_vector_bits(bool as_scalable) {
    (void)as_scalable;
    return 0;
}

void *arch_program_counter(const ucontext_t *state) {
    void *address;
    memcpy(&address, &state->uc_mcontext.gregs[REG_RIP], sizeof address);
    return address;
}

void arch_flush_from_caches(const char *start, const char *end) {
    const bool can_flush = has_feature("clflushopt");
    for (const char *line = start; line < end && can_flush; line += CACHE_LINE)
        __asm__ volatile("clflushopt %0" : : "m"(*line));
    __asm__ volatile("mfence" : : : "memory");
}

void arch_add_in_a_chain(int rounds) {
    // Some cores fold the addition of a constant away, so this adds a register.
    int64_t sum = 0;
    for (int round = 0; round < rounds; round++)
        __asm__ volatile(".rept %c2\nadd %1, %0\n.endr"
                         : "+r"(sum)
                         : "r"((int64_t)rounds), "i"(ADDITIONS_IN_A_ROUND));
}

void arch_relax(void) {
    _mm_pause();
}

uint64_t float_control(void) {
    return _mm_getcsr() & ~(unsigned)STATUS_BITS;
}

void set_float_control(uint64_t control) {
    _mm_setcsr((unsigned)control);
}

int vector_register_set(void) {
    if (__builtin_cpu_supports("avx512bw"))
        return SET_ZMM;
    return __builtin_cpu_supports("avx") ? SET_YMM : SET_XMM;
}

uint64_t other_state_note(void) {
    uint16_t control = 0;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    return control;
}

const char *other_state_check(uint64_t noted) {
    const bool runs_backwards = __readeflags() & DIRECTION_FLAG;
    __asm__ volatile("cld");
    // Rubbish that stays in the upper halves would slow SSE code down, also while it is timed.
    if (vector_register_set() > SET_XMM)
        __asm__ volatile("vzeroupper");
    // As fnstenv lays it out. Only the low half of each word counts.
    struct {
        uint32_t control, status, tags, rest[4];
    } x87 = {0};
    const uint16_t control = (uint16_t)noted;
    __asm__ volatile("fnstenv %0; fninit; fldcw %1" : "=m"(x87) : "m"(control));
    if (runs_backwards)
        return "leaves the direction flag set";
    if ((uint16_t)x87.control != control)
        return "does not restore the x87 control word";
    // A function that returns a long double leaves one register in use.
    if (__builtin_popcount((uint16_t)x87.tags ^ ALL_EMPTY) > 2)
        return "leaves the x87 registers in use, as MMX code does that ends without emms";
    return NULL;
}
