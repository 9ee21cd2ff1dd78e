// Each target gives one reader some bytes, which are followed by a NUL. A refusal is a right
// answer, and leaves the target at once.
#ifndef ASSAY_TESTS_FUZZ_TARGETS_H
#define ASSAY_TESTS_FUZZ_TARGETS_H

#include <stddef.h>

typedef void Target(const char *bytes, size_t size);

Target fuzz_cases, fuzz_expressions, fuzz_flags;
Target fuzz_datasets, fuzz_manifests, fuzz_shaders, fuzz_tensors;
Target fuzz_results, fuzz_journals, fuzz_tuners;
Target fuzz_messages;
Target fuzz_models;

// Writes a file in the current folder, and returns its name.
const char *save_as(const char *name, const char *bytes, size_t size);

#endif
