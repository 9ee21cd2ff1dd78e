// ONNX models.
#ifndef ASSAY_MODEL_ONNX_H
#define ASSAY_MODEL_ONNX_H

#include "tools/model/builder.h"
#include "tools/model/onnx.pb-c.h"

void onnx_read(Builder *builder, const char *bytes, size_t size);

enum { ONNX_FLOAT = 1, ONNX_INT32 = 6, ONNX_INT64 = 7, ONNX_BOOL = 9, ONNX_DOUBLE = 11 };

// Returns NULL for an empty tensor, which stands for an input that is left out.
Blob *onnx_constant(Builder *builder, const Onnx__Tensor *tensor);

// One node that is being read.
typedef struct {
    Builder *builder;
    const Onnx__Node *proto;
    int64_t version; // of the operator set
    Blob **inputs;   // NULL for one that is left out
    Blob **outputs;
    int input_count, output_count;
    bool *is_read; // for each attribute
} OnnxNode;

// A table of these ends with an empty one.
typedef struct {
    const char *name;
    void (*read)(OnnxNode *node);
    bool has_weights; // its inputs after the first are nearly always constant
} OnnxType;

extern const OnnxType ONNX_LAYERS[], ONNX_MOVES[];

// Add, Sub, Mul or Div on the integers of a shape.
void onnx_whole_arithmetic(OnnxNode *node);

typedef struct {
    const int64_t *items;
    int count;
} Wholes;

Blob *onnx_optional(const OnnxNode *node, int index);
Blob *onnx_input(const OnnxNode *node, int index);
Blob *onnx_reals(const OnnxNode *node, int index); // refuses integers

const Onnx__Attribute *onnx_attribute(const OnnxNode *node, const char *name); // or NULL
int64_t onnx_whole(const OnnxNode *node, const char *name, int64_t otherwise);
const char *onnx_text(const OnnxNode *node, const char *name, const char *otherwise);

// Later operator sets turned many attributes into inputs. These take either; an index of 0 is none.
double onnx_real(const OnnxNode *node, const char *name, int index, double otherwise);
Wholes onnx_wholes(const OnnxNode *node, const char *name, int index);

// Refuses a number that an int cannot hold.
int onnx_narrow(const OnnxNode *node, int64_t number);

#endif
