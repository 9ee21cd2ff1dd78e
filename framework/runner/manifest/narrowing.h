// Builds a reference again as an F32 kernel would be written: with floats for its doubles, and with
// mathematical functions that are a little off.
#ifndef ASSAY_RUNNER_MANIFEST_NARROWING_H
#define ASSAY_RUNNER_MANIFEST_NARROWING_H

#include "runner/manifest/manifest.h"

// Changes a function that has been read, and not yet compiled.
// `reference` is the same C, compiled as it is.
void narrow_function(Manifest *function, const Manifest *reference);

// Why a compiled function's response to rounding cannot be measured, or NULL. It lasts.
const char *why_not_narrowed(const Manifest *function, const char *library);

#endif
