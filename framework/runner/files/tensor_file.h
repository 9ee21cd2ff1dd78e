// Tensors in files: NumPy's .npy, PNG, PGM, PPM and CSV. Every fault ends the program.
#ifndef ASSAY_RUNNER_FILES_TENSOR_FILE_H
#define ASSAY_RUNNER_FILES_TENSOR_FILE_H

#include <assay/operator.h>

#include <stdio.h>

typedef enum { FILE_ARRAY, FILE_PICTURE, FILE_TABLE } FileKind;

typedef struct {
    char *heading; // NULL if the table has none
    char *fault;   // about its first cell that is not a number; or NULL
} TableColumn;

typedef struct {
    const char *path;
    FileKind kind;
    AssayTensor data;     // dense. A picture has a plane of grey, or R, G, B and perhaps alpha
    TableColumn *columns; // of a table, whose data is F64
} TensorFile;

// The bytes are followed by a NUL. What these allocate is the caller's.
AssayTensor npy_parse(const char *path, const char *bytes, size_t size);
AssayTensor png_parse(const char *path, const char *bytes, size_t size);
AssayTensor pnm_parse(const char *path, const char *bytes, size_t size);
TensorFile csv_parse(const char *path, const char *bytes, size_t size);

// A new tensor of a table's columns with these names, which are parted by spaces. With NULL, it
// has all but an index.
AssayTensor csv_select(const TensorFile *table, const char *names);

// The sizes are slowest first.
void npy_write_array(FILE *file, AssayType type, const int64_t *sizes, int rank, const void *data);

void npy_write(FILE *file, const AssayTensor *tensor);
void png_write(FILE *file, const AssayTensor *tensor);
void pnm_write(FILE *file, const AssayTensor *tensor);
void csv_write(FILE *file, const AssayTensor *tensor, const AssayOperand *operand);

// The channels of the picture that shows a tensor: its planes, or its samples of R, G, B and alpha.
int picture_channels(const AssayTensor *tensor);

// Knows a table by its name, and any other file by its contents.
TensorFile tensor_file_read(const char *path);

// Ends the program unless a file of that name can hold the tensor.
void tensor_file_check(const char *path, const AssayTensor *tensor);
void tensor_file_write(const char *path, const AssayTensor *tensor, const AssayOperand *operand);

// A new tensor with memory, refused if it is past the limit.
AssayTensor tensor_for_file(const char *path, AssayType type, const double dimensions[4]);

#endif
