#include "core/backend.h"

#include "core/base.h"

#include <strings.h>

// Each kind of row has a macro, so that a row which lacks a column does not compile.
#define INSTRUCTION_SET(name, folder, architecture, flags, features, vector_bits, only) \
    {                                                                                   \
        name, BACKEND_VECTOR, LANGUAGE_C, folder, ".c", architecture, flags, features,  \
            vector_bits, only                                                           \
    }
#define DEVICE(name, language, folder, suffix, api_name, headers, borrowed)                       \
    {                                                                                             \
        name, BACKEND_DEVICE, language, folder, suffix, .api = (api_name), .packages = (headers), \
                                                        .borrows = (borrowed)                     \
    }

#define AVX2_FLAGS "-mavx2 -mfma -mf16c"
#define AVX2_FEATURES "avx2 fma f16c"

const Backend BACKENDS[] = {
    {"CPU", BACKEND_PORTABLE, LANGUAGE_C, "cpu", ".c"},
    INSTRUCTION_SET("NEON", "neon", "aarch64", NULL, "neon", NULL, NULL),
    // SVE's vector layer has no integers.
    INSTRUCTION_SET("SVE", "sve", "aarch64", "-march=armv8.2-a+sve", "sve", "128 256 512",
                    "floor gemm gemm_blocked gemm_patch gemm_tile gemv"),
    // SME has no vector layer, and its kernels serve every length. It has no flags, since a
    // compiler would take them as leave to use SVE, which some CPUs with SME lack outside streaming
    // mode.
    INSTRUCTION_SET("SME", "sme", "aarch64", NULL, "sme", "", "none"),
    INSTRUCTION_SET("AVX2", "x86", "x86_64", AVX2_FLAGS, AVX2_FEATURES, NULL, NULL),
    INSTRUCTION_SET("AVX512", "x86", "x86_64",
                    AVX2_FLAGS " -mavx512f -mavx512dq -mavx512bw -mavx512vl",
                    AVX2_FEATURES " avx512f avx512dq avx512bw avx512vl", NULL, NULL),
    DEVICE("CL", LANGUAGE_OPENCL_C, "cl", ".cl", "OpenCL", "OpenCL", NULL),
    DEVICE("GLES", LANGUAGE_GLSL, "gles", ".comp", "GLES", "egl glesv2", NULL),
    DEVICE("Vulkan", LANGUAGE_VULKAN, "vulkan", ".vk.comp", "Vulkan", "vulkan SPIRV-Headers",
           ".comp"),
    DEVICE("CUDA", LANGUAGE_CUDA, "cuda", ".cu", "CUDA", NULL, ".cl"),
};
const Backend *const BACKENDS_END = BACKENDS + ASSAY_COUNT(BACKENDS);
_Static_assert(ASSAY_COUNT(BACKENDS) < MAX_BACKENDS, "one more rank is for foreign backends");

int backend_rank(const char *name) {
    int rank = 0;
    while (rank < ASSAY_COUNT(BACKENDS) && !(name && strcasecmp(BACKENDS[rank].name, name) == 0))
        rank++;
    return rank;
}

const Backend *backend_named(const char *name) {
    static const Backend FOREIGN = {.kind = BACKEND_FOREIGN};
    const int rank = backend_rank(name);
    return rank < ASSAY_COUNT(BACKENDS) ? &BACKENDS[rank] : &FOREIGN;
}

char *backend_names(bool (*passes)(const Backend *backend), const char *separator) {
    char *names = NULL;
    for (const Backend *backend = BACKENDS; backend < BACKENDS_END; backend++)
        if (!passes || passes(backend))
            text_append(&names, separator, "%s", backend->name);
    return names;
}
