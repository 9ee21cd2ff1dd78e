#include "tools/model/gguf/gguf.h"

#include "core/tensor.h"
#include "tools/model/gguf/parts.h"
#include "tools/model/inputs.h"

#include <inttypes.h>
#include <math.h>

enum { USUAL_PROMPT = 512, USUAL_CONTEXT = 2048 };

// By their numbers in the file.
#define TENSOR_TYPES                                                                          \
    "F32 F16 Q4_0 Q4_1 - - Q5_0 Q5_1 Q8_0 Q8_1 Q2_K Q3_K Q4_K Q5_K Q6_K Q8_K IQ2_XXS IQ2_XS " \
    "IQ3_XXS "                                                                                \
    "IQ1_S IQ4_NL IQ3_S IQ2_S IQ4_XS I8 I16 I32 I64 F64 IQ1_M BF16 - - - TQ1_0 TQ2_0 - - - MXFP4"
#define REAL_TYPES "F32 F16 BF16"
#define BLOCK_TYPES "Q4_0 Q8_0 Q4_K Q6_K MXFP4"

// A file does not say how its rotary embedding pairs elements. All other architectures take halves.
#define WITHOUT_ROPE \
    "bloom jais jamba jina-bert-v2 kimi-linear mpt nemotron_h nemotron_h_moe refact t5 t5encoder"
#define WITH_INTERLEAVED_ROPE                                                                  \
    "arcee arctic baichuan bailingmoe chameleon chatglm cohere2 command-r deci deepseek "      \
    "deepseek2 ernie4_5 ernie4_5-moe glm-dsa glm4 granite granitehybrid granitemoe internlm2 " \
    "llada llama llama-embed llama4 maincoder minicpm mistral3 mistral4 neo-bert olmo plm "    \
    "smollm3 xverse"

// Nor does it name the function of its gates. All others but the Gemmas take SILU.
#define WITH_GELU_GATES "jina-bert-v2 modern-bert t5 t5encoder"

typedef struct {
    Builder *builder;
    GgufHeader header;
    const char *architecture;
    const char *stage;
    int64_t tokens, keys; // of the stage
} Model;

static double real_key(const Model *model, const char *name, double otherwise) {
    const json_t *value = json_object_get(
        model->header.keys, graph_text(model->builder->graph, "%s.%s", model->architecture, name));
    return json_is_real(value) ? json_real_value(value) : otherwise;
}

static int64_t whole_key(const Model *model, const char *name, int64_t otherwise) {
    return (int64_t)fmin(fmax(real_key(model, name, (double)otherwise), 0), MAX_ELEMENTS);
}

static const GgufTensor *find_tensor(const Model *model, const char *name) {
    for (int i = 0; i < model->header.tensor_count; i++)
        if (text_equal(model->header.tensors[i].name, name))
            return &model->header.tensors[i];
    return NULL;
}

static const char *type_name(Graph *graph, uint32_t type) {
    const char *names = TENSOR_TYPES;
    char name[WORD_SIZE] = "";
    bool is_named = true;
    for (uint32_t i = 0; i <= type && is_named; i++)
        is_named = next_word(&names, name);
    return is_named && *name != '-' ? graph_text(graph, "%s", name)
                                    : graph_text(graph, "type %" PRIu32, type);
}

// Tables of embeddings and the taps of a state-space layer are matrices too. With no output layer
// of its own, a decoder multiplies by its embeddings.
static bool is_product(const Model *model, const GgufTensor *tensor, bool has_tied_output) {
    if (text_equal(tensor->name, "token_embd.weight"))
        return has_tied_output && real_key(model, "attention.causal", 1) != 0;
    return tensor->sizes[1] > 1 && tensor->rank <= 3 && text_ends_with(tensor->name, ".weight") &&
           !strstr(tensor->name, "embd") && !strstr(tensor->name, "token_types") &&
           !strstr(tensor->name, "conv") && !strstr(tensor->name, "norm");
}

// Each expert gets its share of the tokens, and only the last token gets logits.
static int64_t rows_of(const Model *model, const GgufTensor *tensor) {
    if (!strstr(tensor->name, "blk."))
        return 1;
    const int64_t shared = model->tokens * whole_key(model, "expert_used_count", 1);
    return strstr(tensor->name, "_exps") ? (shared + tensor->sizes[2] - 1) / tensor->sizes[2]
                                         : model->tokens;
}

static void add_product(const Model *model, const GgufTensor *tensor) {
    Builder *builder = model->builder;
    const char *type = type_name(builder->graph, tensor->type);
    const Product product = {rows_of(model, tensor), tensor->sizes[1], tensor->sizes[0], 1, true};
    const bool is_real = find_word(REAL_TYPES, type) >= 0;
    if (!is_real && find_word(BLOCK_TYPES, type) < 0)
        return;
    layer_multiplies(builder_layer(builder, is_real ? "MatMul" : "QuantizedMatMul", NO_TYPE,
                                   "M=%" PRId64 ":N=%" PRId64 ":K=%" PRId64 ":%s=%s", product.m,
                                   product.n, product.k,
                                   is_real ? "TransposeB=true:ConstantB=true:DataType" : "Weights",
                                   type),
                     product);
}

// Those of queries and keys may be for each head.
static void add_norm(const Model *model, const GgufTensor *tensor) {
    const double rms_epsilon = real_key(model, "attention.layer_norm_rms_epsilon", -1);
    const double epsilon =
        rms_epsilon >= 0 ? rms_epsilon : real_key(model, "attention.layer_norm_epsilon", 1e-5);
    const int64_t heads = whole_key(model, "attention.head_count", 1);
    const bool is_for_heads = tensor->sizes[0] < whole_key(model, "embedding_length", 0);
    const int64_t each = !is_for_heads                         ? 1
                         : strstr(tensor->name, "attn_q_norm") ? heads
                         : strstr(tensor->name, "attn_k_norm")
                             ? whole_key(model, "attention.head_count_kv", heads)
                             : 1;
    builder_layer(model->builder, rms_epsilon >= 0 ? "RMSNorm" : "LayerNorm", NO_TYPE,
                  "Shape=%" PRId64 "x%" PRId64 ":Epsilon=%.7g", tensor->sizes[0],
                  each * model->tokens, builder_norm_epsilon(model->builder, epsilon));
}

// The width of the gate that these weights give, or 0. Some files fuse them with the up weights,
// and keep the name of those: that product is then twice as wide as the down weights take.
static int64_t gate_width(const Model *model, const GgufTensor *tensor) {
    const char *name = tensor->name;
    if (!text_ends_with(name, ".weight") || strstr(name, "ffn_gate_inp")) // it chooses the experts
        return 0;
    if (strstr(name, "ffn_gate"))
        return strstr(name, "ffn_gate_up") ? tensor->sizes[1] / 2 : tensor->sizes[1];
    const char *up = strstr(name, "ffn_up");
    if (!up)
        return 0;
    const GgufTensor *down =
        find_tensor(model, graph_text(model->builder->graph, "%.*sffn_down%s", (int)(up - name),
                                      name, up + strlen("ffn_up")));
    return down && tensor->sizes[1] == 2 * down->sizes[0] ? down->sizes[0] : 0;
}

static void add_gate(const Model *model, const GgufTensor *tensor) {
    const int64_t width = gate_width(model, tensor);
    const bool has_gelu = strstr(model->architecture, "gemma") ||
                          find_word(WITH_GELU_GATES, model->architecture) >= 0;
    if (width > 0)
        builder_layer(model->builder, "GatedActivation", NO_TYPE,
                      "Shape=%" PRId64 "x%" PRId64 ":Function=%s", width, rows_of(model, tensor),
                      has_gelu ? "GELU_TANH" : "SILU");
}

static void add_attention(const Model *model) {
    Builder *builder = model->builder;
    const int64_t heads = whole_key(model, "attention.head_count", 0);
    if (heads == 0)
        return;
    const int64_t shared = whole_key(model, "attention.head_count_kv", heads);
    const int64_t size =
        whole_key(model, "attention.key_length", whole_key(model, "embedding_length", 0) / heads);
    const int64_t turned = whole_key(model, "rope.dimension_count", size);
    const double base = real_key(model, "rope.freq_base", 10000);
    const bool has_rope = turned > 0 && !find_tensor(model, "position_embd.weight") &&
                          find_word(WITHOUT_ROPE, model->architecture) < 0;
    const bool is_interleaved = find_word(WITH_INTERLEAVED_ROPE, model->architecture) >= 0;
    builder_enter(builder, builder->request->path, "rope");
    for (int i = 0; i < 2 && has_rope; i++)
        builder_layer(
            builder, "Rope", NO_TYPE,
            "HeadSize=%" PRId64 ":Heads=%" PRId64 ":Tokens=%" PRId64 ":Base=%.9g:Pairs=%s", turned,
            i ? shared : heads, model->tokens, base, is_interleaved ? "INTERLEAVED" : "HALVES");
    builder_enter(builder, builder->request->path, "attention");
    // A file does not always say which layers slide, so both kinds are listed. A prompt's queries
    // each have another window, which only a mask over all the keys can give.
    const int64_t window = whole_key(model, "attention.sliding_window", 0);
    const bool slides = model->tokens == 1 && window > 0 && window < model->keys;
    for (int i = 0; i < (slides ? 2 : 1); i++)
        builder_layer(builder, "Attention", builder_real_type(builder),
                      "Queries=%" PRId64 ":Keys=%" PRId64 ":Heads=%" PRId64 ":KVHeads=%" PRId64
                      ":HeadSize=%" PRId64 ":Causal=%d",
                      model->tokens, i ? window : model->keys, heads, shared, size,
                      real_key(model, "attention.causal", 1) != 0);
}

static void add_stage(const Model *model, bool has_tied_output) {
    Builder *builder = model->builder;
    Graph *graph = builder->graph;
    const int first = graph->layer_count;
    for (int i = 0; i < model->header.tensor_count; i++) {
        const GgufTensor *tensor = &model->header.tensors[i];
        builder_enter(builder, builder->request->path, tensor->name);
        if (is_product(model, tensor, has_tied_output))
            add_product(model, tensor);
        else if (tensor->sizes[1] == 1 && text_ends_with(tensor->name, "norm.weight"))
            add_norm(model, tensor);
        add_gate(model, tensor);
    }
    add_attention(model);
    for (int i = first; i < graph->layer_count; i++)
        graph->layers[i].stage = model->stage;
}

void gguf_read(Builder *builder, FILE *file) {
    const char *path = builder->request->path;
    Model model = {builder, gguf_read_parts(builder, file)};
    model.architecture =
        json_string_value(json_object_get(model.header.keys, "general.architecture"));
    if (!model.architecture)
        die("%s does not name its architecture", path);
    if (whole_key(&model, "attention.head_count", 0) == 0)
        warn_user("%s gives no count of heads, so the dataset has no attention", path);
    const bool has_tied_output = !find_tensor(&model, "output.weight");
    for (int i = 0; i < model.header.tensor_count; i++) {
        const GgufTensor *tensor = &model.header.tensors[i];
        const char *type = type_name(builder->graph, tensor->type);
        builder_enter(builder, path, tensor->name);
        if (is_product(&model, tensor, has_tied_output) &&
            find_word(REAL_TYPES " " BLOCK_TYPES, type) < 0)
            builder_note_unsupported(builder, type);
    }
    builder_refuse_unsupported(builder);
    const int64_t longest = whole_key(&model, "context_length", USUAL_CONTEXT);
    const int64_t prompt =
        input_symbol(builder, "tokens", longest < USUAL_PROMPT ? longest : USUAL_PROMPT);
    model.stage = "Decode";
    model.tokens = 1;
    model.keys =
        input_symbol(builder, "context", longest < USUAL_CONTEXT ? longest : USUAL_CONTEXT);
    if (real_key(&model, "attention.causal", 1) != 0)
        add_stage(&model, has_tied_output);
    model.stage = "Prefill";
    model.tokens = model.keys = prompt;
    add_stage(&model, has_tied_output);
    json_decref(model.header.keys);
}
