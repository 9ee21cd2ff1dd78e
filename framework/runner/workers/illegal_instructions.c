#include "runner/workers/illegal_instructions.h"

#include <stdlib.h>

// A class of encodings. Each level has the features that its instructions may need, and the first
// level of which the CPU lacks any is named.
typedef struct {
    uint32_t mask, bits;
    const char *levels[3];
} Encoding;

// Each list ends with a zeroed one, and the first match counts.
static const Encoding ARM_ENCODINGS[] = {
    {0x9E000000, 0x80000000, {"sme", "sme2 smef64f64 smei16i64"}},
    {0xFFFFF8FF, 0xD503407F, {"sme"}}, // SMSTART and SMSTOP
    {0xFFFFF800, 0x04BF5800, {"sme"}}, // RDSVL
    {0x1E000000, 0x04000000, {"sve", "sve2", "svei8mm svebf16 svef32mm svef64mm sve2p1 sme2"}},
    {0x9F20FC00, 0x0E009400, {"asimddp"}},  // SDOT and UDOT
    {0x9F00F400, 0x0F00E000, {"asimddp"}},  // the same by element
    {0xDFE0F400, 0x4E80A400, {"i8mm"}},     // SMMLA, UMMLA and USMMLA
    {0xBFE0FC00, 0x0E809C00, {"i8mm"}},     // USDOT
    {0xBF40F400, 0x0F00F000, {"i8mm"}},     // USDOT and SUDOT by element
    {0xBF60EC00, 0x2E40EC00, {"bf16"}},     // BFDOT, BFMMLA and BFMLAL
    {0xBF40F400, 0x0F40F000, {"bf16"}},     // the same by element
    {0xBFFFFC00, 0x0EA16800, {"bf16"}},     // BFCVTN
    {0xBF60FC00, 0x0E20EC00, {"asimdfhm"}}, // FMLAL and FMLSL
    {0xBF60FC00, 0x2E20CC00, {"asimdfhm"}}, // FMLAL2 and FMLSL2
    {0x8F60C400, 0x0E400400, {"asimdhp"}},  // three operands
    {0x8F7E0C00, 0x0E780800, {"asimdhp"}},  // two
    {0x8FC03400, 0x0F001000, {"asimdhp"}},  // by element
    {0x7EC00000, 0x1EC00000, {"fphp"}},
    {0xAF20F400, 0x2E008400, {"asimdrdm"}},
    {0x3F200C00, 0x38200000, {"atomics"}},
    {0x3FA07C00, 0x08A07C00, {"atomics"}}, // CAS
    {0},
};

static const Encoding X86_ENCODINGS[] = {
    {0x000000FF,
     0x00000062, // EVEX
     {"avx512f", "avx512bw avx512dq avx512vl",
      "avx512_vnni avx512_bf16 avx512_fp16 avx512vbmi avx512_vbmi2 avx512ifma"}},
    {0xFD001FFF, 0x490002C4, {"amx_tile"}},          // tile loads and their configuration
    {0xFD001FFF, 0x5C0002C4, {"amx_bf16 amx_int8"}}, // tile products
    {0xFC001FFF, 0x500002C4, {"avx_vnni", "avx_vnni_int8"}},
    {0x000000FE, 0x000000C4, {"avx", "avx2 fma f16c bmi2", "gfni vaes vpclmulqdq"}}, // VEX
    {0},
};

// To be freed; or NULL.
static char *find_lacking(const Machine *machine, const char *features) {
    char *lacking = NULL;
    char name[WORD_SIZE];
    while (next_word(&features, name))
        if (find_word(machine->features, name) < 0)
            text_append(&lacking, " or ", "%s", name);
    return lacking;
}

char *explain_illegal_instruction(const Machine *machine, uint32_t bytes) {
    const Encoding *encoding =
        text_equal(machine->architecture, "aarch64") ? ARM_ENCODINGS : X86_ENCODINGS;
    while ((bytes & encoding->mask) != encoding->bits)
        encoding++;
    char *lacking = NULL;
    for (int i = 0; i < ASSAY_COUNT(encoding->levels) && !lacking; i++)
        lacking = find_lacking(machine, encoding->levels[i]);
    char *line = lacking
                     ? text_format("the instruction may need %s, which this CPU lacks; a kernel "
                                   "that names it in `features` is skipped instead",
                                   lacking)
                     : NULL;
    free(lacking);
    return line;
}
