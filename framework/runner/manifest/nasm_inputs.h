// Finds the files that NASM will read, without running it. Its preprocessor cannot run alone on
// every source, and the list that version 2.16 writes for make lacks the files of %include.
#ifndef ASSAY_RUNNER_MANIFEST_NASM_INPUTS_H
#define ASSAY_RUNNER_MANIFEST_NASM_INPUTS_H

#include "runner/manifest/compilation.h"

typedef struct {
    Texts paths;          // full ones, from every branch of each %if; the caller frees them
    uint64_t fingerprint; // of the command, those paths and their contents
    bool is_complete;     // false if a macro names a file, or the environment has a say
} NasmInputs;

// `command` is for the shell, and lacks the source.
NasmInputs nasm_inputs_find(const Compilation *work, const char *command, const char *source);

bool nasm_inputs_have(const NasmInputs *inputs, const char *path);

#endif
