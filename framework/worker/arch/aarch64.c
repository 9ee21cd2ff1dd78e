#include "worker/arch/arch.h"

#include "core/base.h"
#include "core/cpu_features.h"

#include <sys/auxv.h>
#include <sys/prctl.h>

enum { CACHE_LINE = 64, LEAST_SVE_BITS = 128 };
enum { SET_NEON = 1, SET_SVE };

const int WHOLE_REGISTERS = 8;
const char SAVED_REGISTERS[] =
    "x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 x29 d8 d9 d10 d11 d12 d13 d14 d15";

void arch_request_registers(void) {
}

char *arch_features(void) {
    const unsigned long capabilities[] = {getauxval(AT_HWCAP), getauxval(AT_HWCAP2)};
    char *features = text_copy("");
    char name[WORD_SIZE];
    for (int i = 0; i < ASSAY_COUNT(capabilities); i++) {
        unsigned long bits = capabilities[i];
        for (const char *rest = ARM_CAPABILITIES[i]; next_word(&rest, name); bits >>= 1)
            if (bits & 1)
                text_append(&features, " ", "%s", name);
    }
    return features;
}

int arch_scalable_vector_bits(void) {
    const int setting = prctl(PR_SVE_GET_VL);
    return setting < 0 ? LEAST_SVE_BITS : 8 * (setting & PR_SVE_VL_LEN_MASK);
}

int arch_streaming_vector_bits(bool as_scalable) {
    enum { SME_SET_LENGTH = 63, SME_GET_LENGTH = 64 }; // older headers lack them
    if (as_scalable)
        prctl(SME_SET_LENGTH, arch_scalable_vector_bits() / 8);
    const int setting = prctl(SME_GET_LENGTH);
    return setting < 0 ? 0 : 8 * (setting & PR_SVE_VL_LEN_MASK);
}

void *arch_program_counter(const ucontext_t *state) {
    void *address;
    memcpy(&address, &state->uc_mcontext.pc, sizeof address);
    return address;
}

void arch_flush_from_caches(const char *start, const char *end) {
    for (const char *line = start; line < end; line += CACHE_LINE)
        __asm__ volatile("dc civac, %0" : : "r"(line) : "memory");
    __asm__ volatile("dsb sy" : : : "memory");
}

void arch_relax(void) {
    __asm__ volatile("yield");
}

void arch_add_in_a_chain(int rounds) {
    // Some cores fold the addition of a constant away, so this adds a register.
    int64_t sum = 0;
    for (int round = 0; round < rounds; round++)
        __asm__ volatile(".rept %c2\nadd %0, %0, %1\n.endr"
                         : "+r"(sum)
                         : "r"((int64_t)rounds), "i"(ADDITIONS_IN_A_ROUND));
}

uint64_t float_control(void) {
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}

void set_float_control(uint64_t control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
}

int vector_register_set(void) {
    return getauxval(AT_HWCAP) & HWCAP_SVE ? SET_SVE : SET_NEON;
}

enum { HWCAP2_HAS_SME = 1 << 23, STREAMING_MODE = 1, ZA_STORAGE = 2 };

// SVCR, which older assemblers know only by its numbers.
#define SME_CONTROL "S3_3_C4_C2_2"

// Gives the bits that a callee must leave clear.
uint64_t other_state_note(void) {
    return getauxval(AT_HWCAP2) & HWCAP2_HAS_SME ? STREAMING_MODE | ZA_STORAGE : 0;
}

const char *other_state_check(uint64_t noted) {
    uint64_t state = 0;
    if (noted)
        __asm__ volatile("mrs %0, " SME_CONTROL : "=r"(state));
    if (!(state & noted))
        return NULL;
    // Leaving streaming mode zeroes the vector registers.
    __asm__ volatile("msr " SME_CONTROL ", xzr"
                     :
                     :
                     : "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15");
    return state & STREAMING_MODE ? "returns in streaming mode; it needs an smstop"
                                  : "leaves ZA on; it needs an smstop";
}
