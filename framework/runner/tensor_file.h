// Tensors in files: NumPy's .npy, PNG, PGM and PPM, and CSV for writing. Every fault ends the
// program.
#ifndef ASSAY_RUNNER_TENSOR_FILE_H
#define ASSAY_RUNNER_TENSOR_FILE_H

#include <assay/operator.h>

#include <stdio.h>

// Tensors that are read are dense, and their data is to be freed. A colour image has three planes.
AssayTensor npy_parse(const char *path, const char *bytes, size_t size);
AssayTensor png_parse(const char *path, const char *bytes, size_t size);
AssayTensor pnm_parse(const char *path, const char *bytes, size_t size);

void npy_write(FILE *file, const AssayTensor *tensor);
void png_write(FILE *file, const AssayTensor *tensor);
void pnm_write(FILE *file, const AssayTensor *tensor);
void csv_write(FILE *file, const AssayTensor *tensor, const AssayOperand *operand);

// Goes by the contents, not by the name.
AssayTensor tensor_file_read(const char *path, bool *is_image);

// Ends the program unless a file of that name can hold the tensor.
void tensor_file_check(const char *path, const AssayTensor *tensor);
void tensor_file_write(const char *path, const AssayTensor *tensor, const AssayOperand *operand);

// A new tensor with memory, refused if it is past the limit.
AssayTensor tensor_for_file(const char *path, AssayType type, const double dimensions[4]);

#endif
