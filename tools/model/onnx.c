// The model as a whole: its inputs, its outputs, and how its nodes join.
#include "tools/model/onnx.h"

#include "tools/model/moves.h"
#include "tools/model/weights.h"

enum { MOST_NODES = 10 * MAX_LAYERS };

// Only a model that lacks its weights takes one of its inputs as a filter or as statistics.
enum { USED = 1, USED_AS_DATA = 2, USED_AS_WEIGHTS = 4 };

typedef struct {
    Builder *builder;
    const Onnx__Graph *proto;
    int64_t version;
    TextMap *initializers; // the index of each
    TextMap *uses;         // for each name that is taken, the ways in which it is
} Model;

static bool is_standard(const char *domain) {
    return !*domain || text_equal(domain, "ai.onnx");
}

static const OnnxType *find_type(const Onnx__Node *node) {
    const OnnxType *const tables[] = {ONNX_LAYERS, ONNX_MOVES};
    for (int i = 0; i < ASSAY_COUNT(tables) && is_standard(node->domain); i++)
        for (const OnnxType *type = tables[i]; type->name; type++)
            if (text_equal(type->name, node->type))
                return type;
    return NULL;
}

static void enter(const Model *model, size_t index) {
    Builder *builder = model->builder;
    const Onnx__Node *node = model->proto->nodes[index];
    builder_enter(builder,
                  graph_text(builder->graph, "%s: node %zu", builder->request->path, index + 1),
                  *node->name || node->n_outputs == 0 ? node->name : node->outputs[0]);
}

static int uses_of(const Model *model, const char *name) {
    return (int)text_map_get(model->uses, name);
}

static void note_use(const Model *model, const char *name, int way) {
    text_map_set(model->uses, name, uses_of(model, name) | USED | way);
}

static void survey_nodes(const Model *model) {
    Builder *builder = model->builder;
    if (model->proto->n_nodes > MOST_NODES)
        die("%s has more than %d layers, the limit", builder->request->path, MAX_LAYERS);
    for (size_t i = 0; i < model->proto->n_nodes; i++) {
        const Onnx__Node *node = model->proto->nodes[i];
        const OnnxType *type = find_type(node);
        enter(model, i);
        if (!type)
            builder_note_unsupported(builder, graph_text(builder->graph, "%s%s%s", node->domain,
                                                         *node->domain ? "." : "", node->type));
        for (size_t j = 0; j < node->n_outputs; j++)
            builder_note_maker(builder, node->outputs[j]);
        for (size_t j = 0; j < node->n_inputs; j++)
            note_use(model, node->inputs[j],
                     !type || !type->has_weights ? USED
                     : j                         ? USED_AS_WEIGHTS
                                                 : USED_AS_DATA);
    }
    for (size_t i = 0; i < model->proto->n_outputs; i++)
        note_use(model, model->proto->outputs[i]->name, USED);
    builder_refuse_unsupported(builder);
}

static Dims declared_dims(const Builder *builder, const Onnx__Value *value) {
    const Onnx__TensorType *type = value->type ? value->type->tensor : NULL;
    if (!type || type->element != ONNX_FLOAT || !type->shape)
        builder_refuse(builder, "an input must be a tensor of 32-bit reals, with a shape");
    Dims dims = {0};
    for (size_t i = 0; i < type->shape->n_sizes; i++) {
        const int64_t size = type->shape->sizes[i]->value;
        builder_append_size(builder, &dims, size > 0 ? size : UNKNOWN_SIZE);
    }
    return dims;
}

static bool is_open_input(const Model *model, const char *name) {
    return uses_of(model, name) && !text_map_has(model->initializers, name);
}

// A model that was exported without its weights has them among its inputs, after the data. A folder
// says which they are. Without one, they are all that could be. Returns NULL for any other input.
static Blob *absent_weights(const Model *model, const char *name, Dims dims, bool lacks_weights) {
    Builder *builder = model->builder;
    bool could_be = builder->graph->input_count > 0 && !(uses_of(model, name) & USED_AS_DATA);
    for (int i = 0; i < dims.rank; i++)
        could_be &= dims.sizes[i] != UNKNOWN_SIZE;
    if (could_be && builder->request->weights)
        return weights_named(builder, name, dims, lacks_weights);
    return could_be && lacks_weights ? builder_constant(builder, dims, (Constant){.spread = 0.1})
                                     : NULL;
}

static void read_inputs(const Model *model) {
    Builder *builder = model->builder;
    const char *path = builder->request->path;
    Onnx__Value **inputs = model->proto->inputs;
    bool lacks_weights = false;
    for (size_t i = 1; i < model->proto->n_inputs; i++)
        lacks_weights |= is_open_input(model, inputs[i]->name) &&
                         uses_of(model, inputs[i]->name) & USED_AS_WEIGHTS;
    int taken = 0;
    for (size_t i = 0; i < model->proto->n_inputs; i++) {
        const char *name = inputs[i]->name;
        if (!is_open_input(model, name))
            continue;
        builder_enter(builder, path, name);
        const Dims dims = declared_dims(builder, inputs[i]);
        Blob *weights = absent_weights(model, name, dims, lacks_weights);
        taken += weights != NULL;
        builder_bind(builder, name, weights ? weights : builder_input(builder, name, dims));
    }
    if (builder->request->weights && taken == 0)
        die("%s has no input that %s holds a .npy file for", path, builder->request->weights);
    if ((builder->graph->is_seeded = taken > 0 && !builder->request->weights))
        warn_user("%s lacks its weights, so %d of its inputs are taken as those, and seeded", path,
                  taken);
}

// Initializers are read when first taken, so one that nothing takes may be of any kind.
static Blob *find_input(const Model *model, const char *name) {
    Builder *builder = model->builder;
    if (!*name)
        return NULL;
    if (!text_map_has(model->initializers, name) || builder_find(builder, name))
        return builder_demand(builder, name);
    Blob *blob =
        onnx_constant(builder, model->proto->initializers[text_map_get(model->initializers, name)]);
    if (blob) {
        blob->name = builder_plain_text(builder, name);
        builder_bind(builder, name, blob);
    }
    return blob;
}

static void read_node(const Model *model, const Onnx__Node *proto) {
    Builder *builder = model->builder;
    Graph *graph = builder->graph;
    if (proto->n_outputs == 0 || proto->n_outputs > MAX_LAYERS || proto->n_inputs > MAX_LAYERS)
        builder_refuse(builder, "it has %zu inputs and %zu outputs", proto->n_inputs,
                       proto->n_outputs);
    OnnxNode node = {builder,
                     proto,
                     model->version,
                     graph_own(graph, allocate(proto->n_inputs + 1, sizeof(Blob *))),
                     graph_own(graph, allocate(proto->n_outputs, sizeof(Blob *))),
                     (int)proto->n_inputs,
                     (int)proto->n_outputs,
                     graph_own(graph, allocate(proto->n_attributes + 1, sizeof(bool)))};
    for (int i = 0; i < node.input_count; i++)
        node.inputs[i] = find_input(model, proto->inputs[i]);
    onnx_attribute(&node, "consumed_inputs"); // a hint about memory, in the first operator sets
    find_type(proto)->read(&node);
    for (size_t i = 0; i < proto->n_attributes; i++)
        if (!node.is_read[i])
            builder_refuse(builder, "unknown attribute '%s' of %s",
                           builder_plain_text(builder, proto->attributes[i]->name), proto->type);
    for (int i = 0; i < node.output_count; i++) {
        const char *name = proto->outputs[i];
        if (*name && !node.outputs[i] && uses_of(model, name))
            builder_refuse(builder, "output %d of %s is not supported", i + 1, proto->type);
        if (*name && builder_find(builder, name))
            builder_refuse(builder, "another node makes '%s' too", name);
        if (*name && node.outputs[i])
            builder_bind(builder, name, node.outputs[i]);
    }
}

void onnx_read(Builder *builder, const char *bytes, size_t size) {
    const char *path = builder->request->path;
    const Onnx__Model *proto =
        unpack_message(builder->graph, &onnx__model__descriptor, bytes, size);
    if (!proto || !proto->graph)
        die("%s is cut short, or is neither an ONNX model nor a prototxt in UTF-8", path);
    Model model = {builder, proto->graph, 0, text_map_create(), text_map_create()};
    for (size_t i = 0; i < proto->n_operator_sets; i++)
        if (is_standard(proto->operator_sets[i]->domain))
            model.version = proto->operator_sets[i]->version;
    if (model.version < 1)
        die("%s is cut short, or does not say which version of ONNX's operators it uses", path);
    for (size_t i = 0; i < model.proto->n_initializers; i++)
        text_map_set(model.initializers, model.proto->initializers[i]->name, (int64_t)i);
    survey_nodes(&model);
    read_inputs(&model);
    for (size_t i = 0; i < model.proto->n_nodes; i++) {
        enter(&model, i);
        read_node(&model, model.proto->nodes[i]);
    }
    for (size_t i = 0; i < model.proto->n_outputs; i++) {
        const char *name = model.proto->outputs[i]->name;
        if (!builder_find(builder, name))
            die("%s: nothing makes its output '%s'", path, builder_plain_text(builder, name));
        move_to_output(builder, name, builder_find(builder, name));
    }
    text_map_free(model.initializers);
    text_map_free(model.uses);
}
