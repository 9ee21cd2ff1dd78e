// The flags that `assay time` and `assay import` read a model by.
#ifndef ASSAY_TOOLS_MODEL_OPTIONS_H
#define ASSAY_TOOLS_MODEL_OPTIONS_H

#include "tools/model/model.h"

enum { ANY_LAYOUT = -1 };

extern const Option MODEL_OPTIONS[];

// What they have set. `layout` is a place in "NCHW NHWC", or ANY_LAYOUT.
extern ModelRequest model_request;
extern int model_layout;

// Takes the model from among the other arguments, if no flag named it.
void model_options_finish(TextList others, AssayLayout usual_layout, const char *usage);

#endif
