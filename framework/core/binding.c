#include "core/binding.h"

#include "core/base.h"

#include <strings.h>

const Cast CASTS[] = {
    {"int", ASSAY_SIGNED, 4, ASSAY_S32},
    {"float", ASSAY_FLOATING, 4, ASSAY_F32},
    {"double", ASSAY_FLOATING, 8, ASSAY_F64},
    {"half", ASSAY_FLOATING, 2, ASSAY_F16},
    {"char", ASSAY_SIGNED, 1, ASSAY_QASYMM8_SIGNED},
    {"uchar", ASSAY_UNSIGNED, 1, ASSAY_U8},
    {"short", ASSAY_SIGNED, 2, ASSAY_S16},
    {"ushort", ASSAY_UNSIGNED, 2, ASSAY_U16},
    {"uint", ASSAY_UNSIGNED, 4, ASSAY_U32},
    {"unsigned", ASSAY_UNSIGNED, 4, ASSAY_U32},
    {"long", ASSAY_SIGNED, 8, -1},
    {"ulong", ASSAY_UNSIGNED, 8, -1},
    {"size_t", ASSAY_UNSIGNED, 8, -1},
    {"ssize_t", ASSAY_SIGNED, 8, -1},
    {"ptrdiff_t", ASSAY_SIGNED, 8, -1},
    {"int8_t", ASSAY_SIGNED, 1, ASSAY_QASYMM8_SIGNED},
    {"uint8_t", ASSAY_UNSIGNED, 1, ASSAY_U8},
    {"int16_t", ASSAY_SIGNED, 2, ASSAY_S16},
    {"uint16_t", ASSAY_UNSIGNED, 2, ASSAY_U16},
    {"int32_t", ASSAY_SIGNED, 4, ASSAY_S32},
    {"uint32_t", ASSAY_UNSIGNED, 4, ASSAY_U32},
    {"int64_t", ASSAY_SIGNED, 8, -1},
    {"uint64_t", ASSAY_UNSIGNED, 8, -1},
    {0},
};

int cast_named(const char *name) {
    for (int i = 0; CASTS[i].name; i++)
        if (strcasecmp(CASTS[i].name, name) == 0)
            return i;
    return -1;
}

bool binding_keeps_memory(const Binding *binding) {
    for (int i = 0; i < binding->memory_count; i++)
        if (!binding->memories[i].is_scratch)
            return true;
    return false;
}

static void wire_texts(Wire *wire, const char **texts, int count) {
    for (int i = 0; i < count; i++)
        wire_text(wire, &texts[i]);
}

// Returns their count.
static int wire_defines(Wire *wire, Define defines[MAX_DEFINES], int count) {
    WIRE(wire, count);
    wire_expect(wire, count <= MAX_DEFINES);
    for (int i = 0; i < count; i++) {
        wire_text(wire, &defines[i].name);
        wire_text(wire, &defines[i].text);
    }
    return count;
}

static void wire_step(Wire *wire, BoundStep *step) {
    WIRE(wire, step->role);
    WIRE(wire, step->arg_count);
    wire_expect(wire, step->arg_count <= MAX_LAUNCH_ARGS);
    for (int i = 0; i < step->arg_count; i++) {
        BoundArg *arg = &step->args[i];
        WIRE(wire, arg->passing);
        WIRE(wire, arg->tensor);
        WIRE(wire, arg->memory);
        WIRE(wire, arg->cast);
        WIRE(wire, arg->destination);
        WIRE(wire, arg->binding);
        WIRE(wire, arg->image);
        WIRE(wire, arg->sampler);
        wire_texts(wire, arg->parts, MAX_PARTS);
        wire_text(wire, &arg->uniform);
        wire_text(wire, &arg->origin);
    }
    const char **const texts[] = {&step->entry,           &step->entry_origin,  &step->args_origin,
                                  &step->uniforms_origin, &step->global_origin, &step->local_origin,
                                  &step->source,          &step->file_name,     &step->flags,
                                  &step->shared,          &step->shared_origin, &step->push_origin};
    for (int i = 0; i < ASSAY_COUNT(texts); i++)
        wire_text(wire, texts[i]);
    wire_block(wire, &step->binary, &step->binary_size);
    wire_texts(wire, step->global, 3);
    wire_texts(wire, step->local, 3);
    step->define_count = wire_defines(wire, step->defines, step->define_count);
}

void wire_binding(Wire *wire, Binding *binding) {
    wire_kernel(wire, &binding->row);
    wire_text(wire, &binding->tuning);
    WIRE(wire, binding->fixed);
    wire_texts(wire, binding->c_types, ASSAY_MAX_TENSORS);
    WIRE(wire, binding->tolerance_abs);
    WIRE(wire, binding->tolerance_rel);
    binding->define_count = wire_defines(wire, binding->defines, binding->define_count);
    WIRE(wire, binding->memory_count);
    wire_expect(wire, binding->memory_count <= MAX_MEMORIES);
    for (int i = 0; i < binding->memory_count; i++) {
        wire_text(wire, &binding->memories[i].name);
        wire_text(wire, &binding->memories[i].bytes);
        WIRE(wire, binding->memories[i].is_scratch);
        wire_text(wire, &binding->memories[i].origin);
    }
    WIRE(wire, binding->step_count);
    wire_expect(wire, binding->step_count >= 1 && binding->step_count <= MAX_BOUND_STEPS);
    if (wire->reading)
        binding->steps = allocate((size_t)binding->step_count, sizeof *binding->steps);
    for (int i = 0; i < binding->step_count; i++)
        wire_step(wire, &binding->steps[i]);
}
