// ONNX's tensors, and a node's inputs and attributes.
#include "tools/model/onnx.h"

#include "runner/files/sources.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *external_entry(const Onnx__Tensor *tensor, const char *key) {
    for (size_t i = 0; i < tensor->n_external; i++)
        if (text_equal(tensor->external[i]->key, key) && tensor->external[i]->value)
            return tensor->external[i]->value;
    return "";
}

static const void *read_external(Builder *builder, const Onnx__Tensor *tensor, size_t size) {
    Graph *graph = builder->graph;
    const char *location = external_entry(tensor, "location");
    if (*location == '/' || strstr(graph_text(graph, "/%s/", location), "/../"))
        builder_refuse(builder, "its weights must lie in the model's folder, not in %s", location);
    char *model = graph_own(graph, text_copy(builder->request->path));
    const char *path = graph_text(graph, "%s/%s", dirname(model), location);
    const off_t offset = (off_t)strtoll(external_entry(tensor, "offset"), NULL, 10);
    struct stat status;
    if (stat(path, &status) != 0)
        builder_refuse(builder, "its weights are in %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode) || offset < 0 || status.st_size - offset < (off_t)size)
        builder_refuse(builder, "%s is too short to hold its weights", path);
    source_note_data(path);
    void *bytes = graph_own(graph, allocate(size, 1));
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || pread(file, bytes, size, offset) != (ssize_t)size)
        builder_refuse(builder, "cannot read %s: %s", path, strerror(errno));
    close(file);
    return bytes;
}

// Wherever the tensor keeps them. Booleans take four bytes each, unless they are raw.
static const void *find_elements(Builder *builder, const Onnx__Tensor *tensor, size_t count,
                                 size_t *size) {
    const int type = tensor->type;
    const bool is_raw = tensor->has_raw || tensor->n_external > 0;
    *size = type == ONNX_INT64 || type == ONNX_DOUBLE ? 8 : type == ONNX_BOOL && is_raw ? 1 : 4;
    if (tensor->n_external > 0)
        return read_external(builder, tensor, count * *size);
    const struct {
        const void *elements;
        size_t count;
    } lists[] = {[ONNX_FLOAT] = {tensor->floats, tensor->n_floats},
                 [ONNX_INT32] = {tensor->ints, tensor->n_ints},
                 [ONNX_INT64] = {tensor->longs, tensor->n_longs},
                 [ONNX_BOOL] = {tensor->ints, tensor->n_ints},
                 [ONNX_DOUBLE] = {tensor->doubles, tensor->n_doubles}};
    const size_t held = is_raw ? tensor->raw.len / *size : lists[type].count;
    if (held != count)
        builder_refuse(builder, "the tensor '%s' has %zu of its %zu values",
                       builder_plain_text(builder, tensor->name), held, count);
    return is_raw ? tensor->raw.data : lists[type].elements;
}

Blob *onnx_constant(Builder *builder, const Onnx__Tensor *tensor) {
    const int type = tensor->type;
    const bool is_real = type == ONNX_FLOAT || type == ONNX_DOUBLE;
    if (!is_real && type != ONNX_INT32 && type != ONNX_INT64 && type != ONNX_BOOL)
        builder_refuse(builder,
                       "the tensor '%s' is of ONNX's type %d; only F32 models are supported",
                       builder_plain_text(builder, tensor->name), type);
    if (tensor->n_sizes == 1 && tensor->sizes[0] == 0)
        return NULL;
    Dims dims = {0};
    for (size_t i = 0; i < tensor->n_sizes; i++)
        builder_append_size(builder, &dims, tensor->sizes[i]);
    builder_check_dims(builder, dims);
    const size_t count = (size_t)dims_count(dims);
    size_t size;
    const void *elements = find_elements(builder, tensor, count, &size);
    if (type == ONNX_FLOAT || type == ONNX_INT64)
        return builder_constant(builder, dims,
                                is_real ? (Constant){elements} : (Constant){.wholes = elements});
    if (is_real) {
        float *reals = graph_own(builder->graph, allocate(count, sizeof *reals));
        for (size_t i = 0; i < count; i++)
            reals[i] = (float)((const double *)elements)[i];
        return builder_constant(builder, dims, (Constant){reals});
    }
    int64_t *wholes = graph_own(builder->graph, allocate(count, sizeof *wholes));
    for (size_t i = 0; i < count; i++)
        wholes[i] = size == 1 ? ((const uint8_t *)elements)[i] : ((const int32_t *)elements)[i];
    return builder_constant(builder, dims, (Constant){.wholes = wholes});
}

Blob *onnx_optional(const OnnxNode *node, int index) {
    return index < node->input_count ? node->inputs[index] : NULL;
}

Blob *onnx_input(const OnnxNode *node, int index) {
    Blob *blob = onnx_optional(node, index);
    if (!blob)
        builder_refuse(node->builder, "input %d of %s is missing", index + 1, node->proto->type);
    return blob;
}

Blob *onnx_reals(const OnnxNode *node, int index) {
    Blob *blob = onnx_input(node, index);
    if (blob_is_whole(blob))
        builder_refuse(node->builder, "%s is not supported on integers", node->proto->type);
    return blob;
}

const Onnx__Attribute *onnx_attribute(const OnnxNode *node, const char *name) {
    for (size_t i = 0; i < node->proto->n_attributes; i++) {
        if (text_equal(node->proto->attributes[i]->name, name)) {
            node->is_read[i] = true;
            return node->proto->attributes[i];
        }
    }
    return NULL;
}

int64_t onnx_whole(const OnnxNode *node, const char *name, int64_t otherwise) {
    const Onnx__Attribute *attribute = onnx_attribute(node, name);
    return attribute ? attribute->whole : otherwise;
}

const char *onnx_text(const OnnxNode *node, const char *name, const char *otherwise) {
    const Onnx__Attribute *attribute = onnx_attribute(node, name);
    return attribute ? builder_plain_text(node->builder, attribute->text) : otherwise;
}

double onnx_real(const OnnxNode *node, const char *name, int index, double otherwise) {
    const Onnx__Attribute *attribute = onnx_attribute(node, name);
    const Blob *blob = index > 0 ? onnx_optional(node, index) : NULL;
    if (!blob)
        return attribute ? (double)attribute->real : otherwise;
    if (!blob->constant || blob_is_whole(blob) || dims_count(blob->dims) != 1)
        builder_refuse(node->builder, "its %s must be one constant real number", name);
    return blob->constant->reals ? (double)blob->constant->reals[0] : blob->constant->centre;
}

Wholes onnx_wholes(const OnnxNode *node, const char *name, int index) {
    const Onnx__Attribute *attribute = onnx_attribute(node, name);
    const Blob *blob = index > 0 ? onnx_optional(node, index) : NULL;
    if (!blob)
        return attribute
                   ? (Wholes){attribute->wholes, onnx_narrow(node, (int64_t)attribute->n_wholes)}
                   : (Wholes){0};
    if (!blob_is_whole(blob))
        builder_refuse(node->builder, "its %s must be constant integers", name);
    return (Wholes){blob->constant->wholes, (int)dims_count(blob->dims)};
}

int onnx_narrow(const OnnxNode *node, int64_t number) {
    if (number < -INT_MAX || number > INT_MAX)
        builder_refuse(node->builder, "%" PRId64 " is past the limit of %d", number, INT_MAX);
    return (int)number;
}
