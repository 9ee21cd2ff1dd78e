#include "worker/cpu.h"

#include "core/base.h"
#include "core/files.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#if defined(__x86_64__)
#include <cpuid.h>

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

static bool detect(const Feature *feature) {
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
#else
#include <sys/auxv.h>

typedef struct {
    const char *name;
    unsigned long capability;
} Feature;

static const Feature FEATURES[] = {
    {"neon", HWCAP_ASIMD},
    {"dotprod", HWCAP_ASIMDDP},
    {"fp16", HWCAP_ASIMDHP},
    {"sve", HWCAP_SVE},
};

static bool detect(const Feature *feature) {
    return getauxval(AT_HWCAP) & feature->capability;
}
#endif

static const struct {
    const char *backend, *features;
} BACKENDS[] = {
    {"NEON", "neon"},
    {"SVE", "sve"},
    {"AVX2", "avx2 fma f16c"},
    {"AVX512", "avx2 fma f16c avx512f avx512dq avx512bw avx512vl"},
};

char *cpu_features(void) {
    char *features = text_copy("");
    for (int i = 0; i < ASSAY_COUNT(FEATURES); i++)
        if (detect(&FEATURES[i]) && find_word(getenv("ASSAY_HIDE_FEATURES"), FEATURES[i].name) < 0)
            text_append(&features, " ", "%s", FEATURES[i].name);
    return features;
}

static bool find_missing(const char *wanted, char missing[WORD_SIZE]) {
    // CPUID is slow under a hypervisor.
    static char *present;
    if (!present)
        present = cpu_features();
    while (next_word(&wanted, missing))
        if (find_word(present, missing) < 0)
            return true;
    return false;
}

bool assay_cpu_has(const char *features) {
    char missing[WORD_SIZE];
    return !find_missing(features, missing);
}

int cpu_sve_bits(void) {
    const int setting = prctl(PR_SVE_GET_VL);
    return setting < 0 ? 128 : 8 * (setting & PR_SVE_VL_LEN_MASK);
}

char *cpu_why_unable(const AssayKernel *kernel) {
    const char *of_backend = NULL;
    for (int i = 0; i < ASSAY_COUNT(BACKENDS); i++)
        if (text_equal(BACKENDS[i].backend, kernel->backend))
            of_backend = BACKENDS[i].features;
    char missing[WORD_SIZE];
    if (find_missing(of_backend, missing) || find_missing(kernel->features, missing))
        return text_format("this CPU lacks %s", missing);
    return NULL;
}

char *cpu_name(void) {
    char *info = read_file("/proc/cpuinfo", 1 << 24, NULL);
    char *name = NULL;
    // Arm kernels give no model name, only a part number for each core.
    for (char *rest = info, *line; (line = strsep(&rest, "\n"));) {
        const char *key = text_trim(strsep(&line, ":"));
        if (line && (text_equal(key, "model name") || text_equal(key, "CPU part")) &&
            !(name && strstr(name, text_trim(line))))
            text_append(&name, " + ", "%s%s", *key == 'C' ? "Arm part " : "", text_trim(line));
    }
    free(info);
    return name ? name : text_copy("unknown");
}

int cpu_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}
