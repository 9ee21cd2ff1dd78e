// How the contents of a user's file become one of a case's inputs.
#ifndef ASSAY_RUNNER_CASES_INPUT_FIT_H
#define ASSAY_RUNNER_CASES_INPUT_FIT_H

#include "runner/files/tensor_file.h"

#include <assay/image.h>

// A picture that is given for a colour image is converted to its format. The exception is a grey
// one for a format of Y, U and V, which holds the bytes of the first plane as they are.
bool input_is_converted(const TensorFile *file, AssayFormat format);

// The width and height of the colour image whose first plane the file gives.
AssayShape input_image_shape(const TensorFile *file, AssayFormat format);

// That of the columns that the operand takes. `expected` is as for table_select().
AssayShape input_table_shape(const TensorFile *file, const AssayOperand *operand, size_t expected);

// Writes one plane of the converted picture.
void input_fill_plane(const TensorFile *picture, AssayFormat format, int plane,
                      const AssayTensor *target);

// Why the file does not suit the tensor, to be freed; or NULL.
char *input_misfit(const TensorFile *file, const AssayOperand *operand, const AssayTensor *target);

// Writes a dense tensor that the file suits, in that tensor's type.
void input_fill(const TensorFile *file, const AssayOperand *operand, const AssayTensor *target);

#endif
