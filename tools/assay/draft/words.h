// Names as lists of lower-case words, so that srcStride, src_stride and SRC_STRIDE are alike.
#ifndef ASSAY_TOOLS_DRAFT_WORDS_H
#define ASSAY_TOOLS_DRAFT_WORDS_H

#include "core/base.h"

// A text that lasts as long as the program.
const char *lasting(const char *format, ...) ASSAY_PRINTF(1) __attribute__((returns_nonnull));

// "uSrc0Stride" gives "u src 0 stride". It lasts.
const char *words_of(const char *name);

// Whether one of `wanted`, which are parted by spaces, is among the words.
bool words_have_any(const char *words, const char *wanted);

// Whether some words in a row spell the name, as "leaky relu" does LEAKY_RELU.
bool words_spell(const char *words, const char *name);

// Whether the two differ only in letter case and underscores.
bool is_same_name(const char *a, const char *b);

#endif
