#include "validation/worker/fixed_inputs.h"

#include "core/base.h"
#include "core/fixed_values.h"
#include "core/tensor.h"

#include <math.h>
#include <stdlib.h>

static char *find_invalid(const Instance *instance, int index, const FixedInput *input) {
    const AssayTypeInfo *type = &assay_types[instance->plan.tensors[index].type];
    const char *name = instance->op->tensors[index].name;
    double lowest;
    double highest;
    fill_limits(instance, index, &lowest, &highest);
    for (const double *each = input->numbers; each < input->numbers + input->count; each++) {
        if (*each < type->lowest || *each > type->highest ||
            (!type->is_float && *each != floor(*each)))
            return text_format("%s: %s is %s in a case that `requires` lets in, and cannot hold "
                               "%.9g",
                               input->origin, name, type->name, *each);
        if (*each < lowest || *each > highest)
            return text_format("%s: %s takes %s from %.9g to %.9g, and not %.9g", input->origin,
                               instance->op->name, name, lowest, highest, *each);
    }
    return NULL;
}

static char *find_contradiction(const AssayTensor *given, const char *name,
                                const FixedInput *input) {
    for (size_t i = 0; i < assay_elements(given->shape); i++) {
        const double actual = assay_load(given->type, given->data, (ptrdiff_t)i);
        const double fixed = assay_round_to(given->type, fixed_input_at(input, i));
        if (actual != fixed)
            return text_format("%s: the kernel has %s built in, and the file that was given for it "
                               "differs: element %zu is %.9g there, and %.9g here",
                               input->origin, name, i, actual, fixed);
    }
    return NULL;
}

static char *fix_input(TestCase *test_case, int index, const FixedInput *input) {
    Instance *instance = &test_case->instance;
    const AssayTensor *form = &instance->plan.tensors[index];
    const char *name = instance->op->tensors[index].name;
    const size_t count = assay_elements(form->shape);
    if (!tensor_present(form) || (!input->fills && count != input->count))
        return text_format("%s: %s has %zu elements in this case", input->origin, name, count);
    char *refusal = find_invalid(instance, index, input);
    if (refusal)
        return refusal;
    instance->fixed_inputs |= 1U << index;
    AssayTensor *given = &test_case->given[index];
    if (given->data)
        return find_contradiction(given, name, input);
    *given = *form;
    given->data = allocate(assay_bytes(given), 1);
    for (size_t i = 0; i < count; i++)
        assay_store(given->type, given->data, (ptrdiff_t)i, fixed_input_at(input, i));
    return NULL;
}

char *fixed_inputs_read(Wire *request, TestCase *test_case) {
    char *refusal = NULL;
    for (int i = 0; i < test_case->instance.tensor_count && !refusal; i++) {
        FixedInput input = {0};
        wire_fixed_input(request, &input);
        if (input.numbers)
            refusal = fix_input(test_case, i, &input);
        free(input.numbers);
    }
    return refusal;
}

// Nothing is known of how the rounding errors of somebody's numbers add up, unless there are none.
AssayData fixed_input_data_kind(const AssayTensor *input, AssayData kind) {
    const bool is_exact = kind == ASSAY_DATA_INTEGERS && keeps_sums_exact(input);
    return is_exact || !assay_types[input->type].is_float ? kind : ASSAY_DATA_ARBITRARY;
}
