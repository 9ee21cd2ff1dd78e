// Memory for what a reader finds in a file.
#ifndef ASSAY_RUNNER_FILES_TENSOR_MEMORY_H
#define ASSAY_RUNNER_FILES_TENSOR_MEMORY_H

#include <assay/operator.h>

// A new tensor with memory, refused if it is past the limit.
AssayTensor tensor_for_file(const char *path, AssayType type, const double dimensions[4]);

#endif
