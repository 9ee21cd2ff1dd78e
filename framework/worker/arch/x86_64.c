#include "worker/arch/arch.h"

#include <assay/tensor.h>

#include <cpuid.h>
#include <x86intrin.h>

enum { CACHE_LINE = 64 };
enum { STATUS_BITS = 0x3F, DIRECTION_FLAG = 0x400, ALL_EMPTY = 0xFFFF };
enum { SET_XMM = 1, SET_YMM, SET_ZMM };

const int WHOLE_REGISTERS = 6;
const char SAVED_REGISTERS[] = "rbx rbp r12 r13 r14 r15";

enum { EAX, EBX, ECX, EDX };
// The register state that the system must save for a feature to be usable.
enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xE6 };

typedef struct {
    const char *name;
    unsigned leaf, subleaf, word, bit, state;
} Feature;

static const Feature FEATURES[] = {
    {"fma", 1, 0, ECX, 12, SAVES_YMM},        {"f16c", 1, 0, ECX, 29, SAVES_YMM},
    {"clflushopt", 7, 0, EBX, 23, 0},         {"avx2", 7, 0, EBX, 5, SAVES_YMM},
    {"avxvnni", 7, 1, EAX, 4, SAVES_YMM},     {"avx512f", 7, 0, EBX, 16, SAVES_ZMM},
    {"avx512dq", 7, 0, EBX, 17, SAVES_ZMM},   {"avx512bw", 7, 0, EBX, 30, SAVES_ZMM},
    {"avx512vl", 7, 0, EBX, 31, SAVES_ZMM},   {"avx512vbmi", 7, 0, ECX, 1, SAVES_ZMM},
    {"avx512vnni", 7, 0, ECX, 11, SAVES_ZMM},
};

const char *arch_feature_name(int index) {
    return index < ASSAY_COUNT(FEATURES) ? FEATURES[index].name : NULL;
}

bool arch_has_feature(int index) {
    const Feature *feature = &FEATURES[index];
    unsigned words[4] = {0};
    __get_cpuid(1, &words[EAX], &words[EBX], &words[ECX], &words[EDX]);
    if (!(words[ECX] & bit_OSXSAVE))
        return false;
    unsigned state = 0;
    __asm__ volatile("xgetbv" : "=a"(state) : "c"(0) : "edx");
    return (state & feature->state) == feature->state &&
           __get_cpuid_count(feature->leaf, feature->subleaf, &words[EAX], &words[EBX], &words[ECX],
                             &words[EDX]) &&
           (words[feature->word] >> feature->bit & 1);
}

int arch_scalable_vector_bits(void) {
    return 0;
}

void *arch_program_counter(const ucontext_t *state) {
    void *address;
    memcpy(&address, &state->uc_mcontext.gregs[REG_RIP], sizeof address);
    return address;
}

void arch_flush_from_caches(const char *start, const char *end) {
    static int can_flush = -1; // CPUID is slow under a hypervisor
    for (int i = 0; can_flush < 0; i++)
        if (strcmp(FEATURES[i].name, "clflushopt") == 0)
            can_flush = arch_has_feature(i);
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
