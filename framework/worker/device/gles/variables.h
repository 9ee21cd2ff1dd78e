// A shader's uniforms and the members of its blocks. The shader gives their types, and the launch's
// arguments give their values.
#ifndef ASSAY_WORKER_DEVICE_GLES_VARIABLES_H
#define ASSAY_WORKER_DEVICE_GLES_VARIABLES_H

#include "worker/device/gles/context.h"

enum { VARIABLE_NAME_SIZE = 256 };

typedef struct {
    char name[VARIABLE_NAME_SIZE]; // of an array, without its "[0]"
    GLenum type;
    GLint location; // or -1 in a block
    bool is_in_block, is_array;

    // For numbers.
    GLenum scalar; // GL_FLOAT, GL_INT or GL_UNSIGNED_INT; or 0
    int rows, columns;
    int length; // of an array, or else 1; it is 0 if the array has no size

    // Where they lie, in bytes. Outside a block they follow one another.
    int offset, row_step, column_step, array_step;
} Variable;

// `interface` is GL_UNIFORM or GL_BUFFER_VARIABLE.
Variable variable_describe(GLuint program, GLenum interface, GLuint index);

// The place of the variable's argument, or -1.
int variable_find_arg(const Variable *variable, const Launch *launch);

// Stores the argument's numbers, and makes `bytes` longer if they need it. Returns false, with a
// problem reported, if they do not suit the variable.
bool variable_store(const Variable *variable, const Launch *launch, char **bytes, size_t *size);

// Sets a uniform of the present program to the bytes that were stored for it.
void variable_set(const Variable *variable, const void *bytes);

#endif
