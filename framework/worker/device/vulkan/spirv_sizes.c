#include "worker/device/vulkan/spirv_sizes.h"

#include <math.h>

NumberType spirv_number_type(const Spirv *spirv, uint32_t type) {
    const Instruction at = spirv_definition(spirv, type);
    const uint32_t bits = spirv_operand(at, 2);
    const int size = bits == 8 || bits == 16 || bits == 32 || bits == 64 ? (int)bits / 8 : 0;
    switch (spirv_opcode(at)) {
    case SpvOpTypeBool:
        return (NumberType){ASSAY_TRUTH, sizeof(uint32_t)};
    case SpvOpTypeInt:
        return (NumberType){spirv_operand(at, 3) ? ASSAY_SIGNED : ASSAY_UNSIGNED, size};
    case SpvOpTypeFloat:
        // A third operand names an encoding other than IEEE's, which the host cannot store.
        return (NumberType){ASSAY_FLOATING, size > 1 && spirv_length(at) == 3 ? size : 0};
    default:
        return (NumberType){0};
    }
}

static double evaluate(const Specialised *module, uint32_t id, int depth);

static double evaluate_operation(const Specialised *module, Instruction at, int depth) {
    if (spirv_operand(at, 3) == SpvOpCompositeExtract) {
        const Instruction whole = spirv_definition(module->spirv, spirv_operand(at, 4));
        return evaluate(module, spirv_operand(whole, 3 + spirv_operand(at, 5)), depth);
    }
    const double a = evaluate(module, spirv_operand(at, 4), depth);
    const double b = evaluate(module, spirv_operand(at, 5), depth);
    switch (spirv_operand(at, 3)) {
    case SpvOpIAdd:
        return a + b;
    case SpvOpISub:
        return a - b;
    case SpvOpIMul:
        return a * b;
    case SpvOpUDiv:
    case SpvOpSDiv:
        return b == 0 ? NAN : trunc(a / b);
    default:
        return NAN;
    }
}

static double evaluate(const Specialised *module, uint32_t id, int depth) {
    const Instruction at = spirv_definition(module->spirv, id);
    for (int i = 0; i < module->count; i++)
        if (module->constants[i].id + 1 == spirv_id(module->spirv, id)->constant_id)
            return module->constants[i].value;
    if (spirv_opcode(at) == SpvOpConstant || spirv_opcode(at) == SpvOpSpecConstant)
        return (int32_t)spirv_operand(at, 3);
    if (spirv_opcode(at) == SpvOpSpecConstantOp && depth < SPIRV_MAX_DEPTH)
        return evaluate_operation(module, at, depth + 1);
    return NAN;
}

double spirv_constant(const Specialised *module, uint32_t id) {
    return evaluate(module, id, 0);
}

static double measure(const Specialised *module, uint32_t type, int depth);

// Only a block's members have offsets. Others follow one another.
static double measure_struct(const Specialised *module, const SpirvId *type, int depth) {
    double end = 0;
    for (int i = 0; i < type->member_count; i++) {
        const SpirvMember *member = &type->members[i];
        const Instruction own = spirv_definition(module->spirv, type->definition[2 + i]);
        double bytes = measure(module, type->definition[2 + i], depth);
        if (spirv_opcode(own) == SpvOpTypeMatrix && member->matrix_stride > 0) {
            const Instruction column = spirv_definition(module->spirv, spirv_operand(own, 2));
            bytes = (double)member->matrix_stride *
                    spirv_operand(member->is_row_major ? column : own, 3);
        }
        end = fmax(end, (member->has_offset ? member->offset : end) + bytes);
    }
    return end;
}

static double measure(const Specialised *module, uint32_t type, int depth) {
    const SpirvId *id = spirv_id(module->spirv, type);
    const Instruction at = spirv_definition(module->spirv, type);
    if (depth++ > SPIRV_MAX_DEPTH)
        return 0;
    switch (spirv_opcode(at)) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return spirv_operand(at, 3) * measure(module, spirv_operand(at, 2), depth);
    case SpvOpTypeArray:
        return fmax(spirv_constant(module, spirv_operand(at, 3)), 0) *
               (id->array_stride ? id->array_stride : measure(module, spirv_operand(at, 2), depth));
    case SpvOpTypeStruct:
        return measure_struct(module, id, depth);
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return spirv_operand(at, 2) / 8.0;
    default:
        return spirv_number_type(module->spirv, type).size;
    }
}

double spirv_type_bytes(const Specialised *module, uint32_t type) {
    return measure(module, type, 0);
}

double spirv_shared_bytes(const Specialised *module) {
    const Spirv *spirv = module->spirv;
    double bytes = 0;
    for (Instruction at = spirv->first; at < spirv->end && spirv_opcode(at) != SpvOpFunction;
         at += spirv_length(at))
        if (spirv_opcode(at) == SpvOpVariable && spirv_operand(at, 3) == SpvStorageClassWorkgroup &&
            spirv_id(spirv, at[2])->is_used)
            bytes += spirv_type_bytes(module, spirv_variable_type(spirv, at[2]));
    return bytes;
}

// The instruction whose operands from the third on give the size. The built-in has the last word.
static Instruction find_group_size(const Spirv *spirv) {
    for (Instruction at = spirv->first; at < spirv->end && !spirv->group_size;
         at += spirv_length(at)) {
        const bool is_mode =
            spirv_opcode(at) == SpvOpExecutionMode || spirv_opcode(at) == SpvOpExecutionModeId;
        const uint32_t mode =
            is_mode && spirv_operand(at, 1) == spirv->entry ? spirv_operand(at, 2) : 0;
        if (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId)
            return at;
    }
    return spirv_definition(spirv, spirv->group_size);
}

bool spirv_group_size(const Specialised *module, int size[3]) {
    const Instruction at = find_group_size(module->spirv);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t operand = spirv_operand(at, 3 + axis);
        const double value =
            spirv_opcode(at) == SpvOpExecutionMode ? operand : spirv_constant(module, operand);
        if (!(value >= 1))
            return false;
        size[axis] = (int)fmin(value, INT32_MAX);
    }
    return true;
}
