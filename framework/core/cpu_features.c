#include "core/cpu_features.h"

#include "core/base.h"

#include <stdlib.h>
#include <strings.h>

const char *const ARM_CAPABILITIES[2] = {
    "fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm jscvt fcma "
    "lrcpc dcpop sha3 sm3 sm4 asimddp sha512 sve asimdfhm dit uscat ilrcpc flagm ssbs sb paca pacg "
    "gcs cmpbr fprcvt f8mm8 f8mm4 svef16mm sveeltperm sveaes2 svebfscale sve2p2 sme2p2 "
    "smesbitperm smeaes smesfexpa smestmop smesmop4",
    "dcpodp sve2 sveaes svepmull svebitperm svesha3 svesm4 flagm2 frint svei8mm svef32mm svef64mm "
    "svebf16 i8mm bf16 dgh rng bti mte ecv afp rpres mte3 sme smei16i64 smef64f64 smei8i32 "
    "smef16f32 smeb16f32 smef32f32 smefa64 wfxt ebf16 sveebf16 cssc rprfm sve2p1 sme2 sme2p1 "
    "smei16i32 smebi32i32 smeb16b16 smef16f16 mops hbc sveb16b16 lrcpc3 lse128 fpmr lut faminmax "
    "f8cvt f8fma f8dp4 f8dp2 f8e4m3 f8e5m2 smelutv2 smef8f16 smef8f32 smesf8fma smesf8dp4 "
    "smesf8dp2 poe",
};

// What -march calls the features that have intrinsics. Later ones are left to a manifest's own
// flags, since an older compiler would refuse the name even for code that does not need it.
static const struct {
    const char *features, *extension;
    bool needs_v8_2;
} ARM_EXTENSIONS[] = {
    {"aes pmull sha1 sha2", "crypto"},
    {"crc32", "crc"},
    {"atomics", "lse"},
    {"asimdrdm", "rdma", true},
    {"fphp asimdhp", "fp16", true},
    {"asimddp", "dotprod", true},
    {"asimdfhm", "fp16fml", true},
    {"sha3 sha512", "sha3", true},
    {"sm3 sm4", "sm4", true},
    {"sve svei8mm svebf16", "sve", true},
    {"i8mm svei8mm", "i8mm", true},
    {"bf16 svebf16", "bf16", true},
    {"svef32mm", "f32mm", true},
    {"svef64mm", "f64mm", true},
    {"sve2", "sve2", true},
    {"svebitperm", "sve2-bitperm", true},
};

// clang-format off
const X86Feature X86_FEATURES[] = {
    {"sse",                 "-msse",                1, 0, CPUID_EDX, 25},
    {"sse2",                "-msse2",               1, 0, CPUID_EDX, 26},
    {"pni",                 "-msse3",               1, 0, CPUID_ECX,  0},
    {"pclmulqdq",           "-mpclmul",             1, 0, CPUID_ECX,  1},
    {"ssse3",               "-mssse3",              1, 0, CPUID_ECX,  9},
    {"fma",                 "-mfma",                1, 0, CPUID_ECX, 12, SAVES_YMM},
    {"sse4_1",              "-msse4.1",             1, 0, CPUID_ECX, 19},
    {"sse4_2",              "-msse4.2",             1, 0, CPUID_ECX, 20},
    {"movbe",               "-mmovbe",              1, 0, CPUID_ECX, 22},
    {"popcnt",              "-mpopcnt",             1, 0, CPUID_ECX, 23},
    {"aes",                 "-maes",                1, 0, CPUID_ECX, 25},
    {"avx",                 "-mavx",                1, 0, CPUID_ECX, 28, SAVES_YMM},
    {"f16c",                "-mf16c",               1, 0, CPUID_ECX, 29, SAVES_YMM},
    {"bmi1",                "-mbmi",                7, 0, CPUID_EBX,  3},
    {"avx2",                "-mavx2",               7, 0, CPUID_EBX,  5, SAVES_YMM},
    {"bmi2",                "-mbmi2",               7, 0, CPUID_EBX,  8},
    {"erms",                NULL,                   7, 0, CPUID_EBX,  9},
    {"avx512f",             "-mavx512f",            7, 0, CPUID_EBX, 16, SAVES_ZMM},
    {"avx512dq",            "-mavx512dq",           7, 0, CPUID_EBX, 17, SAVES_ZMM},
    {"adx",                 "-madx",                7, 0, CPUID_EBX, 19},
    {"avx512ifma",          "-mavx512ifma",         7, 0, CPUID_EBX, 21, SAVES_ZMM},
    {"clflushopt",          "-mclflushopt",         7, 0, CPUID_EBX, 23},
    {"clwb",                "-mclwb",               7, 0, CPUID_EBX, 24},
    {"avx512cd",            "-mavx512cd",           7, 0, CPUID_EBX, 28, SAVES_ZMM},
    {"sha_ni",              "-msha",                7, 0, CPUID_EBX, 29},
    {"avx512bw",            "-mavx512bw",           7, 0, CPUID_EBX, 30, SAVES_ZMM},
    {"avx512vl",            "-mavx512vl",           7, 0, CPUID_EBX, 31, SAVES_ZMM},
    {"avx512vbmi",          "-mavx512vbmi",         7, 0, CPUID_ECX,  1, SAVES_ZMM},
    {"avx512_vbmi2",        "-mavx512vbmi2",        7, 0, CPUID_ECX,  6, SAVES_ZMM},
    {"gfni",                "-mgfni",               7, 0, CPUID_ECX,  8},
    {"vaes",                "-mvaes",               7, 0, CPUID_ECX,  9, SAVES_YMM},
    {"vpclmulqdq",          "-mvpclmulqdq",         7, 0, CPUID_ECX, 10, SAVES_YMM},
    {"avx512_vnni",         "-mavx512vnni",         7, 0, CPUID_ECX, 11, SAVES_ZMM},
    {"avx512_bitalg",       "-mavx512bitalg",       7, 0, CPUID_ECX, 12, SAVES_ZMM},
    {"avx512_vpopcntdq",    "-mavx512vpopcntdq",    7, 0, CPUID_ECX, 14, SAVES_ZMM},
    {"fsrm",                NULL,                   7, 0, CPUID_EDX,  4},
    {"avx512_vp2intersect", "-mavx512vp2intersect", 7, 0, CPUID_EDX,  8, SAVES_ZMM},
    {"amx_bf16",            "-mamx-tile -mamx-bf16", 7, 0, CPUID_EDX, 22, SAVES_TILES},
    {"avx512_fp16",         "-mavx512fp16",         7, 0, CPUID_EDX, 23, SAVES_ZMM},
    {"amx_tile",            "-mamx-tile",           7, 0, CPUID_EDX, 24, SAVES_TILES},
    {"amx_int8",            "-mamx-tile -mamx-int8", 7, 0, CPUID_EDX, 25, SAVES_TILES},
    {"avx_vnni",            "-mavxvnni",            7, 1, CPUID_EAX,  4, SAVES_YMM},
    {"avx512_bf16",         "-mavx512bf16",         7, 1, CPUID_EAX,  5, SAVES_ZMM},
    {"amx_fp16",            NULL,                   7, 1, CPUID_EAX, 21, SAVES_TILES},
    {"avx_vnni_int8",       NULL,                   7, 1, CPUID_EDX,  4, SAVES_YMM},
    {"abm",                 "-mlzcnt",     0x80000001, 0, CPUID_ECX,  5},
    {"sse4a",               "-msse4a",     0x80000001, 0, CPUID_ECX,  6},
    {0},
};
// clang-format on

const char *feature_usual_name(const char *name) {
    static const char *const OTHER_NAMES[][2] = {
        {"neon", "asimd"},       {"dotprod", "asimddp"},        {"fp16", "asimdhp"},
        {"avxvnni", "avx_vnni"}, {"avx512vnni", "avx512_vnni"}, {"sse3", "pni"},
    };
    for (int i = 0; i < ASSAY_COUNT(OTHER_NAMES); i++)
        if (strcasecmp(OTHER_NAMES[i][0], name) == 0)
            return OTHER_NAMES[i][1];
    return name;
}

char *feature_names(const char *architecture) {
    char *names = NULL;
    if (!architecture || text_equal(architecture, "aarch64"))
        names = text_format("%s %s", ARM_CAPABILITIES[0], ARM_CAPABILITIES[1]);
    for (const X86Feature *feature = X86_FEATURES; feature->name; feature++)
        if (!architecture || text_equal(architecture, "x86_64"))
            text_append(&names, " ", "%s", feature->name);
    return names;
}

char *feature_check(const char *architecture, const char *name) {
    char *names = feature_names(architecture);
    char *message = NULL;
    if (find_word(names, feature_usual_name(name)) < 0) {
        char *advice = suggest_word(names, name);
        message = text_format("no %s%sCPU has a feature '%s'%s", architecture ? architecture : "",
                              architecture ? " " : "", name, advice);
        free(advice);
    }
    free(names);
    return message;
}

static bool names_any(const char *features, const char *usual_names) {
    char word[WORD_SIZE];
    while (next_word(&features, word))
        if (find_word(usual_names, feature_usual_name(word)) >= 0)
            return true;
    return false;
}

// One -march takes the place of another, so this one has the backend's extensions too.
static char *arm_flags(const Backend *backend, const char *features) {
    char *extensions = NULL;
    bool needs_v8_2 = false;
    for (int i = 0; i < ASSAY_COUNT(ARM_EXTENSIONS); i++) {
        if (!names_any(backend->features, ARM_EXTENSIONS[i].features) &&
            !names_any(features, ARM_EXTENSIONS[i].features))
            continue;
        text_append(&extensions, "", "+%s", ARM_EXTENSIONS[i].extension);
        needs_v8_2 |= ARM_EXTENSIONS[i].needs_v8_2;
    }
    char *flags =
        extensions ? text_format("-march=armv8%s-a%s", needs_v8_2 ? ".2" : "", extensions) : NULL;
    free(extensions);
    return flags;
}

char *features_flags(const char *architecture, const Backend *backend, const char *features) {
    if (text_equal(architecture, "aarch64"))
        return arm_flags(backend, features);
    char *flags = backend->flags ? text_copy(backend->flags) : NULL;
    for (const X86Feature *feature = X86_FEATURES; feature->name; feature++)
        if (feature->flag && names_any(features, feature->name))
            text_append(&flags, " ", "%s", feature->flag);
    return flags;
}
