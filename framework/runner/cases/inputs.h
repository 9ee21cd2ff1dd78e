// The user's own data, from --input or a folder of images.
#ifndef ASSAY_RUNNER_CASES_INPUTS_H
#define ASSAY_RUNNER_CASES_INPUTS_H

#include "core/protocol.h"
#include "runner/cases/generator.h"
#include "runner/cli/options.h"
#include "runner/files/tensor_file.h"

typedef struct {
    const char *tensor;  // NULL for whichever input comes first
    TensorFile contents; // of a folder's image, only the type and the shape
} InputFile;

// The files that go into one case together.
typedef struct {
    InputFile *files;
    int count;
    const char *label; // added to the suite's name; or NULL
} InputSet;

// From texts such as "src=photo.png". Sets last as long as the program.
InputSet inputs_from_flags(TextList assignments);

// A set for each image in the folder, and a warning for all else in it. Returns how many. Each
// image is read once to check it, and again whenever a case needs it.
int inputs_from_folder(const char *folder, InputSet **sets);

// The operator's input that a file is for, or -1.
int input_target(const InputFile *file, const AssayOperator *op);

// The first input's file decides Shape, and DataType unless that is given. A table's file decides
// the parameter of the same name.
void inputs_adapt(const InputSet *set, const AssayOperator *op, Choice *choice);

// Whether a file gives this input its data. A picture may give all the planes of a colour image.
bool inputs_cover(const InputSet *set, const AssayOperator *op, const Value *values, int tensor);

// Why the files do not suit the case, to be freed; or NULL.
char *inputs_misfit(const InputSet *set, const AssayOperator *op, const Value *values,
                    const Plan *plan);

// Appends them to a REQUEST_SELECT, converted to the case's types. `set` may be NULL.
void inputs_put(Wire *request, const InputSet *set, const AssayOperator *op, const Value *values,
                const Plan *plan);

#endif
