// What the readers of both formats build a graph with.
#ifndef ASSAY_MODEL_BUILDER_H
#define ASSAY_MODEL_BUILDER_H

#include "runner/files/text_map.h"
#include "tools/model/request.h"

#include <jansson.h>
#include <setjmp.h>

enum { UNKNOWN_SIZE = -1 };

// The most elements that a reader works out, where they are more than it was given.
enum { MOST_FOLDED = 1 << 24 };

typedef struct {
    Graph *graph;
    const ModelRequest *request;
    TextMap *scope;      // the index of the newest blob of each name
    json_t *makers;      // where each name is first made, for messages
    json_t *unsupported; // for each type of layer: how many there are, and where the first is
    TextMap *symbols;    // the sizes that the model has names for
    const char *name;    // of the model's layer that is being read
    const char *origin;  // and where that is
    const char *source;  // its name, while `name` is that of a row
    bool has_row;        // whether it has one yet
    bool is_backward;
    jmp_buf *on_refusal; // where to go on, if a layer that is refused may be skipped
    int skipped_count;
    double weight_count;
    int64_t model_batch, batch; // of the first input: as the model has it, and as it is run
    bool has_assumed_divisor, has_raised_epsilon;
} Builder;

// Begins one of the model's layers. `place` is a file, and perhaps a line.
void builder_enter(Builder *builder, const char *place, const char *name);

// Ends the program with a message about that layer. With `on_refusal`, it warns and goes there.
noreturn void builder_refuse(const Builder *builder, const char *format, ...) ASSAY_PRINTF(2);

// A copy that the graph owns, with no character that could steer a terminal.
const char *builder_plain_text(Builder *builder, const char *text);

// For a first look at all layers. Those that are not supported are then refused in one message, or
// named in one warning if they are to be skipped.
void builder_note_maker(Builder *builder, const char *blob_name);
void builder_note_unsupported(Builder *builder, const char *type);
void builder_refuse_unsupported(const Builder *builder);

// Calls `read`, and returns whether it ended without a refusal. Unless the request skips what is
// not supported, it always does.
bool builder_attempt(Builder *builder, void (*read)(void *context), void *context);

void builder_bind(Builder *builder, const char *name, const Blob *blob);
Blob *builder_find(const Builder *builder, const char *name); // NULL if there is none
Blob *builder_demand(const Builder *builder, const char *name);

// Raises a model's epsilon to the least that a norm of rows or groups takes, with one warning.
double builder_norm_epsilon(Builder *builder, double given);

// The type that a model's F32 is computed in.
static inline AssayType builder_real_type(const Builder *builder) {
    return builder->request->in_halves ? ASSAY_F16 : ASSAY_F32;
}

// For sizes that have not been checked, whose product might overflow.
bool has_zero_size(Dims dims);

// These refuse a blob that is empty or past the limits.
void builder_check_dims(const Builder *builder, Dims dims);
void builder_append_size(const Builder *builder, Dims *dims, int64_t size);
Blob *builder_blob(Builder *builder, Dims dims, AssayType type, AssayLayout layout);

// With the type, the layout and the power of another.
Blob *builder_like(Builder *builder, const Blob *like, Dims dims);

Blob *builder_constant(Builder *builder, Dims dims, AssayType type, Constant constant);
Blob *builder_reals(Builder *builder, Dims dims, Constant constant);
Blob *builder_filled(Builder *builder, Dims dims, AssayType type, double value);

// A constant that has a size of 0, which only says what the other sizes are.
Blob *builder_empty(Builder *builder, Dims dims, AssayType type);

// A new constant, whose elements are then given by builder_set().
Blob *builder_table(Builder *builder, Dims dims, AssayType type);
void builder_set(const Blob *table, int64_t index, double value);

// The integers from 0 up to `count`.
Blob *builder_counting(Builder *builder, int64_t count);

// The values of a blob whose owner is constant, such that constant_at() gives them.
const Constant *builder_values(Builder *builder, const Blob *blob);

// A constant with those values, which stay the same in any view of it.
Blob *builder_settled(Builder *builder, const Blob *constant);

// Counts a negative axis from the end, and refuses one that is not below `count`.
int builder_axis(const Builder *builder, int64_t axis, int rank, int count);

// Adds a layer. The result lasts until the next is added.
Layer *builder_layer(Builder *builder, const char *op, AssayType type, const char *format, ...)
    ASSAY_PRINTF(4);
void layer_multiplies(Layer *layer, Product product);
void layer_reads(Layer *layer, const char *tensor, Blob *blob);
Blob *layer_writes(Layer *layer, const char *tensor, Blob *blob);

// Lets the last operand, which has four dimensions and rows without gaps, keep its own steps.
void layer_keeps_steps(Layer *layer);

// "Shape=WxHxCxN:Layout=…" for a layer that takes the blob.
const char *builder_form(Builder *builder, const Blob *blob);

// "Shape=…" for a layer that treats all elements alike.
const char *builder_rows(Builder *builder, const Blob *blob);

#endif
