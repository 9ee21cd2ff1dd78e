#include "tools/assay/model_options.h"

#include "core/tensor.h"

#include <limits.h>

ModelRequest model_request = {.fuses = true};
int model_layout = ANY_LAYOUT;

const Option MODEL_OPTIONS[] = {
    {"model", "FILE", "a Caffe prototxt or an ONNX model", .text = &model_request.path},
    {"batch", "N", "the inputs' first dimension, in place of the model's",
     .whole = &model_request.batch, .min = 1, .max = MAX_ELEMENTS},
    {"layout", "NCHW|NHWC", "of the blobs between layers", .choice = &model_layout,
     .choices = "NCHW NHWC"},
    {"fuse", NULL, "fold normalisations and activations into the layer before (the default)",
     .on = &model_request.fuses},
    {"phase", "TEST|TRAIN", "for a prototxt's include and exclude rules (default TEST)",
     .choice = &model_request.phase, .choices = PHASE_CHOICES},
    {"stage", "LIST", "for those rules too", .text = &model_request.stages},
    {"level", "N", "for those rules too", .whole = &model_request.level, .min = -INT_MAX,
     .max = INT_MAX},
    {0},
};
