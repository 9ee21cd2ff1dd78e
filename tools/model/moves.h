// Layers that only move elements, and those that need not even do that.
#ifndef ASSAY_MODEL_MOVES_H
#define ASSAY_MODEL_MOVES_H

#include "tools/model/builder.h"

// The same memory under other dimensions.
Blob *move_view(Builder *builder, const Blob *src, Dims dims, AssayLayout layout);

// Adds a transposition, unless the layouts agree on this blob.
Blob *move_to_layout(Builder *builder, Blob *src, AssayLayout layout);

// One size may be UNKNOWN_SIZE, and is then what the others leave.
Blob *move_reshape(Builder *builder, Blob *src, Dims dims);

// Joins the dimensions before the axis, and those from it on.
Blob *move_to_matrix(Builder *builder, Blob *src, int axis);

// Swaps the dimensions of a matrix.
Blob *move_transpose(Builder *builder, Blob *src);

Blob *move_crop(Builder *builder, Blob *src, Dims corner, Dims dims);
Blob *move_concatenate(Builder *builder, Blob **parts, int count, int axis);

// With no `sizes`, the parts are equal.
void move_split(Builder *builder, Blob *src, int axis, const int64_t *sizes, int count,
                Blob **parts);

// Makes the blob one of the graph's outputs, in the plain layout.
void move_to_output(Builder *builder, const char *name, Blob *blob);

#endif
